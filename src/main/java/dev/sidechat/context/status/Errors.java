package dev.sidechat.context.status;

import dev.sidechat.session.Message;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells which results report a failure, and where in them its cause stands. */
public final class Errors {
  private static final int SEARCHED_CHARACTERS = 256 * 1024;
  private static final int VERDICT_CHARACTERS = 300;
  private static final int LINE_REACH = 160;

  /**
   * The plainest first. A log may mention errors that were expected, and tests are named for them.
   */
  private static final List<Pattern> CAUSES =
      List.of(
          Pattern.compile(
              "Assertion\\w*+\\b|--- FAIL|\\nE {2,}\\S|\\b[eE]xpected\\b.{0,200}\\bbut (?:was|got|found)"),
          Pattern.compile(
              "(?:Error|Exception)(?::| in )|\\b(?:error(?:\\[\\w+]| [A-Z]+\\d+)?|fatal|panic):"
                  + "|\\[ERROR]|\\b(?:FATAL|FAILED|FAIL|panicked)\\b"),
          Pattern.compile("(?i)\\b(?:error|fatal|exception|failed|failure|fail)\\b"));

  /** How a failed run ends. */
  private static final Pattern VERDICT =
      Pattern.compile(
          "(?m)^(?:[\\w.]*(?:Error|Exception)\\b|FAIL|npm (?:ERR!|error))|\\b[1-9]\\d* (?:failed|failing)\\b"
              + "|BUILD FAIL");

  private static final Pattern NO_MATCH = Pattern.compile("Exit code 1\\s*");
  private static final Pattern SEARCH = Pattern.compile("\\b(?:[ep]?grep|rg) ");

  private Errors() {}

  /**
   * An exit code is not the last word: a pipe hides it, and a search that finds nothing sets it.
   */
  static boolean isFailure(Message call, Message result) {
    String output = result.text();
    if (result.isError()) {
      return !(NO_MATCH.matcher(output).matches() && SEARCH.matcher(call.text()).find());
    }
    return call.text().contains("2>&1 |")
        && VERDICT
            .matcher(output)
            .region(Math.max(0, output.length() - VERDICT_CHARACTERS), output.length())
            .find();
  }

  /** The start of the line that most plainly reports a failure. */
  public static int cause(String output) {
    int from = Math.max(0, output.length() - SEARCHED_CHARACTERS);
    for (Pattern pattern : CAUSES) {
      Matcher cause = pattern.matcher(output).region(from, output.length());
      if (cause.find()) {
        int line = startOfLine(output, cause.start() + 1);
        // Go prints a test's message, indented, before its verdict.
        int before = startOfLine(output, line - 1);
        return output.startsWith("--- FAIL", line) && output.startsWith("  ", before)
            ? before
            : line;
      }
    }
    return 0;
  }

  private static int startOfLine(String text, int at) {
    return Math.max(text.lastIndexOf('\n', at - 1) + 1, at - LINE_REACH);
  }
}
