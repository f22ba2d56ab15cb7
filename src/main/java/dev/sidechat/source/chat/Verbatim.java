package dev.sidechat.source.chat;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** Any JSON value as text, with no tree built for it: a string's content, or else its JSON. */
@JsonDeserialize(using = Verbatim.Reader.class)
public record Verbatim(String text) {
  public static @Nullable String textOf(@Nullable Verbatim value) {
    return value == null ? null : value.text;
  }

  static final class Reader extends JsonDeserializer<Verbatim> {
    @Override
    public Verbatim deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      if (parser.currentToken().isScalarValue()) {
        return new Verbatim(parser.getText());
      }
      StringWriter json = new StringWriter();
      try (JsonGenerator generator = Json.MAPPER.createGenerator(json)) {
        generator.copyCurrentStructure(parser);
      }
      return new Verbatim(json.toString());
    }
  }
}
