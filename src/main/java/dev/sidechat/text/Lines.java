package dev.sidechat.text;

/** One-line forms of text, for titles and acknowledgements. */
public final class Lines {
  private Lines() {}

  /** The first line that is not blank, cut to {@code maxCharacters}. */
  public static String first(String text, int maxCharacters) {
    String line = text.lines().filter(each -> !each.isBlank()).findFirst().orElse("").strip();
    return line.codePointCount(0, line.length()) <= maxCharacters
        ? line
        : line.substring(0, line.offsetByCodePoints(0, maxCharacters));
  }
}
