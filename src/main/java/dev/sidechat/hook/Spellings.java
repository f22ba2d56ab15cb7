package dev.sidechat.hook;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.util.IdentityHashMap;

/** How each value of a JSON text was written, so that {@code 1e3} does not become {@code 1E+3}. */
final class Spellings {
  private record Spelling(JsonNode value, String text) {}

  private final IdentityHashMap<JsonNode, Spelling> byNode = new IdentityHashMap<>();
  private final String text;

  /** {@code tree} is what {@code text} was parsed to, and has not been edited yet. */
  Spellings(String text, JsonNode tree) throws IOException {
    this.text = text;
    try (JsonParser parser = Json.MAPPER.createParser(text.toCharArray())) {
      if (parser.nextToken() != null) {
        read(parser, tree, tree.deepCopy());
      }
    }
  }

  /** A tree for writing, in which all that is unchanged has its former text. */
  JsonNode applyTo(JsonNode node) {
    Spelling former = byNode.get(node);
    if (former != null && former.value().equals(node)) {
      return Json.MAPPER.getNodeFactory().rawValueNode(new RawValue(former.text()));
    }
    if (node.isObject()) {
      ObjectNode copy = Json.MAPPER.createObjectNode();
      node.forEachEntry((name, value) -> copy.set(name, applyTo(value)));
      return copy;
    }
    if (node.isArray()) {
      ArrayNode copy = Json.MAPPER.createArrayNode();
      node.forEach(element -> copy.add(applyTo(element)));
      return copy;
    }
    return node;
  }

  private void read(JsonParser parser, JsonNode node, JsonNode asRead) throws IOException {
    int start = (int) parser.currentTokenLocation().getCharOffset();
    if (node.isObject()) {
      while (!parser.nextValue().isStructEnd()) {
        read(parser, node.get(parser.currentName()), asRead.get(parser.currentName()));
      }
    } else if (node.isArray()) {
      for (int i = 0; !parser.nextToken().isStructEnd(); i++) {
        read(parser, node.get(i), asRead.get(i));
      }
    }
    parser.finishToken();
    int end = (int) parser.currentLocation().getCharOffset();
    byNode.put(node, new Spelling(asRead, text.substring(start, end)));
  }
}
