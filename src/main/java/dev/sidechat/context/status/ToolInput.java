package dev.sidechat.context.status;

import static dev.sidechat.text.Substrings.containsAny;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.sidechat.session.Message;
import dev.sidechat.text.Json;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a tool call's input, which is a JSON object or else free text. */
public final class ToolInput {
  static final List<String> PATH_FIELDS =
      List.of("file_path", "notebook_path", "filePath", "target_file", "path", "filename", "file");

  private static final List<String> SUBJECT_FIELDS =
      List.of("command", "cmd", "pattern", "query", "url", "description", "subject", "prompt");

  private static final List<String> SHELL_NAMES =
      List.of("bash", "shell", "exec", "command", "terminal");

  private ToolInput() {}

  /** What the call is about, such as its command or its file, without the JSON around it. */
  public static String gist(Message call) {
    List<String> edited = Edits.isEditTool(call) ? Edits.paths(call) : List.of();
    if (!edited.isEmpty()) {
      return String.join(", ", edited);
    }
    JsonNode input = parse(call);
    String subject = firstOf(input, SUBJECT_FIELDS);
    return requireNonNullElse(subject == null ? firstOf(input, PATH_FIELDS) : subject, call.text());
  }

  /** The shell command that a call runs, if it does. */
  public static @Nullable String command(Message call) {
    return Edits.isEditTool(call) ? null : firstOf(parse(call), List.of("command", "cmd"));
  }

  /** Without parsing the input, since every call of a session is asked. */
  static boolean isShell(Message call) {
    return containsAny(name(call), SHELL_NAMES);
  }

  /** An input as a person would read it: the command, or else a line for each field. */
  public static String readable(Message call) {
    String command = command(call);
    JsonNode input = parse(call);
    if (command != null || input.isEmpty()) {
      return requireNonNullElse(command, call.text());
    }
    return input
        .propertyStream()
        .filter(field -> !field.getValue().equals(BooleanNode.FALSE))
        .map(
            field ->
                field.getKey()
                    + ": "
                    + (field.getValue().isTextual() ? field.getValue().asText() : field.getValue()))
        .collect(Collectors.joining("\n"));
  }

  /** An empty object for free text. */
  static JsonNode parse(Message call) {
    try {
      return isJson(call) ? Json.MAPPER.readTree(call.text()) : Json.MAPPER.createObjectNode();
    } catch (JsonProcessingException freeText) {
      return Json.MAPPER.createObjectNode();
    }
  }

  static boolean isJson(Message call) {
    return call.text().stripLeading().startsWith("{");
  }

  /** The first of these fields that holds text, or the words of a command line. */
  static @Nullable String firstOf(JsonNode input, List<String> fields) {
    for (String field : fields) {
      JsonNode value = input.path(field);
      if (value.isArray() && !value.isEmpty()) {
        return value.valueStream().map(JsonNode::asText).collect(Collectors.joining(" "));
      }
      if (value.isValueNode() && !value.isNull() && !value.asText().isBlank()) {
        return value.asText();
      }
    }
    return null;
  }

  /** In lower case and without separators, so that TodoWrite and todo_write are one. */
  static String name(Message call) {
    return call.tool() == null
        ? ""
        : call.tool().toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }
}
