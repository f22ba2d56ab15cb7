package dev.sidechat.source.codex;

import static dev.sidechat.source.file.Records.text;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.source.file.Records;
import dev.sidechat.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** A tool and its input, the same whichever version of Codex recorded them. */
record Invocation(String tool, String input) {
  private static final String SHELL = "shell";
  private static final String PATCH = "apply_patch";
  private static final String PATCH_BEGIN = "*** Begin Patch";
  private static final String PATCH_END = "*** End Patch";
  private static final Pattern PATCH_COMMAND =
      Pattern.compile("\\s*(cd [^\\n&]+&&\\s*)?apply_?patch\\s");
  private static final Set<String> SHELL_TOOLS =
      Set.of(SHELL, "shell_command", "exec_command", "container.exec");
  private static final Set<String> SCRIPT_FLAGS = Set.of("-c", "-lc", "-Command");

  /** From a function call, whose arguments are JSON in a string. */
  static Invocation ofFunction(String name, JsonNode arguments) {
    String input = arguments.isObject() ? Json.write(arguments) : arguments.asText("");
    if (SHELL_TOOLS.contains(name) || name.equals(PATCH)) {
      JsonNode parsed = Records.object(input);
      JsonNode command = parsed.has("cmd") ? parsed.path("cmd") : parsed.path("command");
      if (!command.isMissingNode()) {
        return ofCommand(command);
      }
      input = requireNonNullElse(parsed.path("input").textValue(), input);
    }
    return new Invocation(name.intern(), input.isEmpty() ? "{}" : input);
  }

  /** From a command line, or from a program and its arguments. */
  static Invocation ofCommand(JsonNode command) {
    if (command.size() == 3 && SCRIPT_FLAGS.contains(command.path(1).asText())) {
      return ofCommand(command.path(2).asText());
    }
    List<String> words = new ArrayList<>();
    command.forEach(word -> words.add(quoted(word.asText())));
    return ofCommand(command.isTextual() ? command.textValue() : String.join(" ", words));
  }

  /** Codex applies a patch itself when a command does nothing else. */
  static Invocation ofCommand(String line) {
    int begin = PATCH_COMMAND.matcher(line).lookingAt() ? line.indexOf(PATCH_BEGIN) : -1;
    int end = begin < 0 ? -1 : line.lastIndexOf(PATCH_END);
    return end > begin
        ? new Invocation(PATCH, line.substring(begin, end + PATCH_END.length()))
        : new Invocation(SHELL, Records.commandInput(line));
  }

  /** From the change to each path. */
  static Invocation ofChanges(JsonNode changes) {
    List<String> lines = new ArrayList<>(List.of(PATCH_BEGIN));
    for (Map.Entry<String, JsonNode> file : changes.properties()) {
      JsonNode change = file.getValue();
      switch (text(change, "type")) {
        case "add" -> {
          lines.add("*** Add File: " + file.getKey());
          text(change, "content").lines().forEach(line -> lines.add("+" + line));
        }
        case "delete" -> lines.add("*** Delete File: " + file.getKey());
        default -> {
          String movedTo = text(change, "move_path");
          lines.add("*** Update File: " + file.getKey());
          lines.add(movedTo.isEmpty() ? "" : "*** Move to: " + movedTo);
          lines.add(text(change, "unified_diff").stripTrailing());
        }
      }
    }
    lines.add(PATCH_END);
    return new Invocation(PATCH, Records.join(lines));
  }

  static Invocation ofMcp(JsonNode call) {
    return ofFunction(
        "mcp__" + text(call, "server") + "__" + text(call, "tool"), call.path("arguments"));
  }

  /** Newer models call their tools from JavaScript. */
  boolean isScriptOfOneCall() {
    return tool.equals("exec") && input.indexOf("tools.") == input.lastIndexOf("tools.");
  }

  private static String quoted(String word) {
    return word.isEmpty() || word.chars().anyMatch(Character::isWhitespace)
        ? "'" + word + "'"
        : word;
  }
}
