package dev.sidechat.hook;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The shell line by which an agent runs the hook. */
final class HookLine {
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+=:,./-]+");
  private static final Pattern PIECE =
      Pattern.compile("'[^']*+'|\"[^\"]*+\"|\\\\.|[^\\s'\"\\\\;&|<>]++");
  private static final Pattern WORD = Pattern.compile("(?:" + PIECE + ")++");
  private static final Pattern EXPANSION = Pattern.compile("^~|[$`]");

  /**
   * One program with its arguments, so a line of the user's that does more is not taken as ours.
   */
  private static final Pattern CALL = Pattern.compile("(" + WORD + ") +hook(?: +" + WORD + ")*+");

  private final List<String> words;

  HookLine(String line) {
    this.words = WORD.matcher(line).results().map(MatchResult::group).toList();
  }

  static String write(List<String> words) {
    return words.stream().map(HookLine::quoted).collect(joining(" "));
  }

  static boolean isOne(String line) {
    Matcher call = CALL.matcher(line);
    return call.matches() && call.group(1).replaceAll("['\"]", "").matches("(.*/)?sidechat");
  }

  /** The launcher's absolute path; null if only the agent's shell can work it out. */
  @Nullable String launcher() {
    return absolute(words.get(0));
  }

  /** As {@link #launcher}, and null too if the line leaves it to the agent's environment. */
  @Nullable String stateDir() {
    String found = null;
    for (int i = 1; i < words.size(); i++) {
      if (words.get(i - 1).equals("--state-dir") || words.get(i).startsWith("--state-dir=")) {
        found = absolute(words.get(i).replaceFirst("^--state-dir=", ""));
      }
    }
    return found;
  }

  private static @Nullable String absolute(String word) {
    StringBuilder path = new StringBuilder();
    for (Matcher pieces = PIECE.matcher(word); pieces.find(); ) {
      String piece = pieces.group();
      char first = piece.charAt(0);
      if (first != '\'' && first != '\\' && EXPANSION.matcher(piece).find()) {
        return null;
      }
      path.append(
          switch (first) {
            case '\'', '"' -> piece.substring(1, piece.length() - 1);
            case '\\' -> piece.substring(1);
            default -> piece;
          });
    }
    return path.indexOf("/") == 0 ? path.toString() : null;
  }

  private static String quoted(String word) {
    return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
