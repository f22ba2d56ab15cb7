package dev.sidechat.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.text.Json;

/** Reads what a model or a program wrote, which need not be JSON. */
public final class Lenient {
  private Lenient() {}

  /** The missing node for anything unreadable. */
  public static JsonNode tree(String text) {
    try {
      return Json.MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      return Json.MAPPER.missingNode();
    }
  }
}
