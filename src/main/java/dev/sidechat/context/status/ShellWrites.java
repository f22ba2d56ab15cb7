package dev.sidechat.context.status;

import static dev.sidechat.text.Substrings.containsAny;

import dev.sidechat.session.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files that a shell command writes in the usual ways. Scratch files do not count. */
final class ShellWrites {
  private static final List<String> SIGNS =
      List.of("sed -i", "cat >", "cat <<", "echo ", "printf ", "tee ");

  private static final String FILE = "['\"]?([\\w~./-]{1,256}\\.[a-zA-Z]\\w{0,8})['\"]?";

  private static final Pattern WRITE =
      Pattern.compile(
          "(?:\\b(?:cat|echo|printf) [^\n;&|>]{0,400}+>>? *|\\btee (?:-a )?)"
              + FILE
              + "(?= *(?:$|[;&|<>]))");

  /** Its files follow its script. */
  private static final Pattern IN_PLACE =
      Pattern.compile(
          "\\bsed -i\\S{0,8} +(?:(?:-\\w|'') +){0,3}(?:'[^']*+'|\"[^\"]*+\"|\\S++)([^;&|]{1,2000})");

  private static final Pattern ARGUMENT = Pattern.compile("(?<= )" + FILE + "(?= |$)");
  private static final Pattern HERE_DOCUMENT = Pattern.compile("<<-? ?['\"]?(\\w{1,40})");

  private ShellWrites() {}

  static List<String> of(Message call) {
    String command = containsAny(call.text(), SIGNS) ? ToolInput.command(call) : null;
    if (command == null) {
      return List.of();
    }
    List<String> paths = new ArrayList<>();
    String documentEnd = null;
    for (String line : command.lines().toList()) {
      if (documentEnd != null) {
        documentEnd = line.strip().equals(documentEnd) ? null : documentEnd;
        continue;
      }
      WRITE.matcher(line).results().forEach(write -> paths.add(write.group(1)));
      IN_PLACE
          .matcher(line)
          .results()
          .flatMap(sed -> ARGUMENT.matcher(sed.group(1)).results())
          .forEach(file -> paths.add(file.group(1)));
      Matcher document = HERE_DOCUMENT.matcher(line);
      documentEnd = document.find() ? document.group(1) : null;
    }
    paths.removeIf(path -> path.startsWith("/tmp/") || path.endsWith(".log"));
    return paths;
  }
}
