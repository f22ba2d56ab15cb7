package dev.sidechat.source.file;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;

/**
 * The parts of a JSON value that a reader wants. Most of a transcript is bookkeeping, copies and
 * images, which a projection passes over without building them.
 */
@FunctionalInterface
public interface Projection {
  /** The value as it is. */
  Projection WHOLE =
      parser ->
          switch (parser.currentToken()) {
            case VALUE_STRING -> TextNode.valueOf(parser.getText());
            case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(parser.getBooleanValue());
            case VALUE_NULL -> NullNode.getInstance();
            default -> Json.MAPPER.readTree(parser);
          };

  /** The value written as compact JSON text. */
  Projection AS_TEXT =
      parser -> {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = Json.MAPPER.getFactory().createGenerator(text)) {
          generator.copyCurrentStructure(parser);
        }
        return TextNode.valueOf(text.toString());
      };

  /** The length of an array, in place of its elements. */
  Projection COUNT =
      parser -> {
        int count = 0;
        if (parser.isExpectedStartArrayToken()) {
          for (; parser.nextToken() != JsonToken.END_ARRAY; parser.skipChildren()) {
            count++;
          }
        } else {
          parser.skipChildren();
        }
        return IntNode.valueOf(count);
      };

  /** Reads the value that begins at the parser's current token. */
  JsonNode read(JsonParser parser) throws IOException;

  /** The named fields of an object, or of each object in an array. */
  static Fields fields(String... names) {
    return new Fields(Map.of()).and(names);
  }

  /** Keeps some fields of objects, and scalars as they are. */
  record Fields(Map<String, Projection> wanted) implements Projection {
    public Fields and(String... names) {
      Map<String, Projection> more = new HashMap<>(wanted);
      for (String name : names) {
        more.put(name, WHOLE);
      }
      return new Fields(more);
    }

    public Fields with(String name, Projection value) {
      Map<String, Projection> more = new HashMap<>(wanted);
      more.put(name, value);
      return new Fields(more);
    }

    @Override
    public JsonNode read(JsonParser parser) throws IOException {
      return switch (parser.currentToken()) {
        case START_OBJECT -> readObject(parser);
        case START_ARRAY -> readArray(parser);
        default -> WHOLE.read(parser);
      };
    }

    private JsonNode readObject(JsonParser parser) throws IOException {
      ObjectNode object = JsonNodeFactory.instance.objectNode();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        Projection value = wanted.get(name);
        parser.nextToken();
        if (value == null) {
          parser.skipChildren();
        } else {
          object.set(name, value.read(parser));
        }
      }
      return object;
    }

    private JsonNode readArray(JsonParser parser) throws IOException {
      ArrayNode array = JsonNodeFactory.instance.arrayNode(1);
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        array.add(read(parser));
      }
      return array;
    }
  }
}
