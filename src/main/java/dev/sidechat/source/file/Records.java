package dev.sidechat.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads values from records whose shape is not ours to rely on. */
public final class Records {
  /** Stands in for a picture, which is of no use as text. */
  public static final String IMAGE = "[image]";

  private static final int DOCUMENT_BYTES = 64 << 10;
  private static final int USUAL_TIME_LENGTH = "2000-01-01T00:00:00.000Z".length();

  private Records() {}

  /** The JSON object that {@code text} holds, or a missing node if it is anything else. */
  public static JsonNode object(String text) {
    if (!text.stripLeading().startsWith("{")) {
      return MissingNode.getInstance();
    }
    try {
      return Json.MAPPER.readTree(text);
    } catch (JsonProcessingException notJson) {
      return MissingNode.getInstance();
    }
  }

  /** The JSON object in a small file, or a missing node. */
  public static JsonNode document(Stamp file) throws IOException {
    try (InputStream in = file.open(0)) {
      return object(new String(in.readNBytes(DOCUMENT_BYTES), UTF_8));
    }
  }

  /** The field's text, or "" if it is missing or no string. */
  public static String text(JsonNode record, String field) {
    return requireNonNullElse(record.path(field).textValue(), "");
  }

  /** The field's text, or {@code otherwise} if there is none. */
  public static @Nullable String textOr(JsonNode record, String field, @Nullable String otherwise) {
    String text = text(record, field);
    return text.isEmpty() ? otherwise : text;
  }

  /** The texts that are not empty, a line apart. */
  public static String join(List<String> texts) {
    return texts.size() == 1
        ? texts.get(0)
        : texts.stream().filter(text -> !text.isEmpty()).collect(Collectors.joining("\n"));
  }

  /** The input of a call to a shell. */
  public static String commandInput(String command) {
    return Json.write(Map.of("command", command));
  }

  /** What stands between {@code <tag>} and the {@code </tag>} after it, or "". */
  public static String inside(String text, String tag) {
    int open = text.indexOf("<" + tag + ">");
    int close = open < 0 ? -1 : text.indexOf("</" + tag + ">", open);
    return close < 0 ? "" : text.substring(open + tag.length() + 2, close);
  }

  /** The record's {@code timestamp} in epoch milliseconds. */
  public static @Nullable Long time(JsonNode record) {
    String time = text(record, "timestamp");
    if (time.isEmpty()) {
      return null;
    }
    try {
      return time.length() == USUAL_TIME_LENGTH && time.endsWith("Z")
          ? usualTime(time)
          : OffsetDateTime.parse(time).toInstant().toEpochMilli();
    } catch (DateTimeException | NumberFormatException | ArithmeticException malformed) {
      return null;
    }
  }

  /** The general parser would take longer over a timestamp than the rest of its record takes. */
  private static long usualTime(String time) {
    LocalDateTime second =
        LocalDateTime.of(
            Integer.parseInt(time, 0, 4, 10),
            Integer.parseInt(time, 5, 7, 10),
            Integer.parseInt(time, 8, 10, 10),
            Integer.parseInt(time, 11, 13, 10),
            Integer.parseInt(time, 14, 16, 10),
            Integer.parseInt(time, 17, 19, 10));
    return second.toEpochSecond(ZoneOffset.UTC) * 1000 + Integer.parseInt(time, 20, 23, 10);
  }
}
