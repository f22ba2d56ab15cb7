package dev.sidechat.notes;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sidechat.session.SessionKey;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a session's notes. It uses Jackson's streaming layer alone, because starting
 * the mapper would take longer than all else that the hook does.
 */
final class NoteFormat {
  static final int VERSION = 1;
  private static final JsonFactory JSON = new JsonFactory();

  /** {@code epoch} is that of the conversation which the notes are for, if it has one. */
  record Content(List<Note> notes, @Nullable String epoch) {
    static final Content NONE = new Content(List.of(), null);
  }

  /** The content cannot be used; the message says why, as the end of a sentence about the file. */
  static final class Unusable extends IOException {
    private Unusable(String why) {
      super(why);
    }

    static Unusable damaged() {
      return new Unusable("is damaged");
    }
  }

  private NoteFormat() {}

  static String write(SessionKey key, Content content) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = JSON.createGenerator(text).useDefaultPrettyPrinter()) {
      json.writeStartObject();
      json.writeNumberField("version", VERSION);
      json.writeStringField("sessionKey", key.toString());
      if (content.epoch() != null) {
        json.writeStringField("epoch", content.epoch());
      }
      json.writeArrayFieldStart("notes");
      for (Note note : content.notes()) {
        json.writeStartObject();
        json.writeStringField("id", note.id());
        json.writeStringField("text", note.text());
        json.writeNumberField("addedAt", note.addedAt());
        if (note.deliveredAt() != null) {
          json.writeNumberField("deliveredAt", note.deliveredAt());
        }
        if (note.unconfirmed() != null) {
          json.writeBooleanField("unconfirmed", true);
        }
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    return text.append('\n').toString();
  }

  static Content read(byte[] content) throws Unusable {
    try (JsonParser json = JSON.createParser(content)) {
      require(json.nextToken() == JsonToken.START_OBJECT);
      int version = 0;
      List<Note> notes = null;
      String epoch = null;
      for (String name; (name = json.nextFieldName()) != null; ) {
        json.nextToken();
        switch (name) {
          case "version" -> version = json.getIntValue();
          case "epoch" -> epoch = json.getValueAsString();
          case "notes" -> notes = readNotes(json);
          default -> json.skipChildren();
        }
        if (version > VERSION) {
          throw new Unusable("was written by a newer sidechat");
        }
      }
      if (notes == null || version != VERSION || json.nextToken() != null) {
        throw Unusable.damaged();
      }
      return new Content(notes, epoch);
    } catch (IOException e) {
      // The parser's own message would quote the notes.
      throw e instanceof Unusable unusable ? unusable : Unusable.damaged();
    }
  }

  private static List<Note> readNotes(JsonParser json) throws IOException {
    require(json.isExpectedStartArrayToken());
    List<Note> notes = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      notes.add(readNote(json));
    }
    return List.copyOf(notes);
  }

  private static Note readNote(JsonParser json) throws IOException {
    require(json.isExpectedStartObjectToken());
    String id = null;
    String text = null;
    Long addedAt = null;
    Long deliveredAt = null;
    Boolean unconfirmed = null;
    for (String name; (name = json.nextFieldName()) != null; ) {
      if (json.nextToken() != JsonToken.VALUE_NULL) {
        switch (name) {
          case "id" -> id = json.getValueAsString();
          case "text" -> text = json.getValueAsString();
          case "addedAt" -> addedAt = json.getLongValue();
          case "deliveredAt" -> deliveredAt = json.getLongValue();
          case "unconfirmed" -> unconfirmed = json.getBooleanValue() ? true : null;
          default -> {}
        }
        json.skipChildren();
      }
    }
    if (id == null || text == null || addedAt == null) {
      throw Unusable.damaged();
    }
    return new Note(id, text, addedAt, deliveredAt, unconfirmed);
  }

  private static void require(boolean wellFormed) throws Unusable {
    if (!wellFormed) {
      throw Unusable.damaged();
    }
  }
}
