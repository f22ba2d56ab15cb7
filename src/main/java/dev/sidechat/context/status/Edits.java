package dev.sidechat.context.status;

import static dev.sidechat.text.Substrings.containsAny;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Message;
import dev.sidechat.text.Lines;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells which tool calls change files, and which files. Hosts name their tools freely. */
final class Edits {
  private static final String PATCH_START = "*** Begin Patch";
  private static final List<String> VERBS =
      List.of("edit", "write", "patch", "replace", "applydiff");
  private static final List<String> VERBS_WITH_FILE =
      List.of("create", "save", "update", "modify", "append", "insert", "delete", "change");
  private static final List<String> NOT_FILES = List.of("stdin", "memory", "dispatch", "credit");

  /** A path ends at a line break, which inside a JSON or JavaScript string is an escape. */
  private static final Pattern PATCHED_FILE =
      Pattern.compile(
          "(?:\\*\\*\\* (?:(?:Update|Add|Delete) File|Move to): |\\+\\+\\+ b/)"
              + "(.{1,1024}?)(?:[\r\n\t\"]|(?<!\\\\)\\\\[nr]|$)");

  private static final Pattern BARE_PATH = Pattern.compile("[\\w~./\\\\:-]{0,256}\\.[a-zA-Z]\\w*");

  private Edits() {}

  static boolean isEdit(Message call) {
    return isEditTool(call) || !ShellWrites.of(call).isEmpty();
  }

  /** Whether the call is there only to edit, as opposed to a command that happens to. */
  static boolean isEditTool(Message call) {
    String name = ToolInput.name(call);
    if (containsAny(name, VERBS) || (name.contains("file") && containsAny(name, VERBS_WITH_FILE))) {
      // Some editors also have a command that only shows the file.
      return !containsAny(name, NOT_FILES)
          && !(call.text().contains("\"view\"")
              && ToolInput.parse(call).path("command").asText().equals("view"));
    }
    return call.text().contains(PATCH_START) && call.text().contains("apply_patch");
  }

  static List<String> paths(Message call) {
    if (!isEditTool(call)) {
      return ShellWrites.of(call);
    }
    JsonNode input = ToolInput.parse(call);
    String path = ToolInput.firstOf(input, ToolInput.PATH_FIELDS);
    if (path != null) {
      return List.of(path);
    }
    List<String> paths = new ArrayList<>();
    for (Matcher file = PATCHED_FILE.matcher(call.text()); file.find(); ) {
      paths.add(file.group(1).replace("\\\\", "\\").strip());
    }
    if (paths.isEmpty() && input.isEmpty()) {
      Matcher bare = BARE_PATH.matcher(Lines.first(call.text(), 512));
      return bare.find() ? List.of(bare.group()) : List.of();
    }
    return paths;
  }
}
