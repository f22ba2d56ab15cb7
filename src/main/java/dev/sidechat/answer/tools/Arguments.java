package dev.sidechat.answer.tools;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a tool call's arguments as leniently as models write them. */
final class Arguments {
  private static final Pattern NUMBER = Pattern.compile("\\[?#?(\\d{1,9})(?:\\.0)?]?");

  private Arguments() {}

  /** Empty when it is missing or not text. */
  static String text(JsonNode arguments, String name) {
    JsonNode value = arguments.path(name);
    return value.isTextual() || value.isNumber() ? value.asText().strip() : "";
  }

  /** Also takes {@code "12"} and {@code "#12"}. */
  static int number(JsonNode arguments, String name, int otherwise) {
    Matcher number = NUMBER.matcher(text(arguments, name));
    return number.matches() ? Integer.parseInt(number.group(1)) : otherwise;
  }
}
