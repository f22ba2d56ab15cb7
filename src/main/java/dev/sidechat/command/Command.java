package dev.sidechat.command;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A parsed line. Parsing needs no server.
 *
 * @param text what follows the name, trimmed; for {@code NONE}, the line
 * @param name as typed, in lower case and without the slash; empty for {@code NONE}
 */
public record Command(Kind kind, String text, @JsonIgnore String name) {
  /** Phones and editors put no-break spaces and invisible marks around a command. */
  private static final Pattern START =
      Pattern.compile(
          "[\\s\\p{Z}\\p{Cf}]*+/(btw|side|note|help)(?:[\\s\\p{Z}]++|\\z)",
          Pattern.CASE_INSENSITIVE);

  public enum Kind {
    @JsonProperty("ask")
    ASK,
    @JsonProperty("note")
    NOTE,
    @JsonProperty("help")
    HELP,
    @JsonProperty("none")
    NONE
  }

  public static Command parse(String line, BtwMode btw) {
    Matcher start = START.matcher(line);
    if (!start.lookingAt()) {
      return new Command(Kind.NONE, line, "");
    }
    String name = start.group(1).toLowerCase(Locale.ROOT);
    Kind kind =
        switch (name) {
          case "side" -> Kind.ASK;
          case "note" -> Kind.NOTE;
          case "btw" -> btw == BtwMode.ASK ? Kind.ASK : Kind.NOTE;
          default -> Kind.HELP;
        };
    return new Command(kind, trimmed(line.substring(start.end())), name);
  }

  /** {@link String#strip} leaves no-break spaces, with which "list" would be taken for a note. */
  private static String trimmed(String text) {
    int end = text.length();
    while (end > 0
        && (Character.isWhitespace(text.charAt(end - 1))
            || Character.isSpaceChar(text.charAt(end - 1)))) {
      end--;
    }
    return text.substring(0, end).stripLeading();
  }

  /** Whether it calls for a model, which a bare {@code /side} does not. */
  public boolean asks() {
    return kind == Kind.ASK && !text.isEmpty();
  }

  /** The reply to the bare command, under the name that was typed. */
  public String usage() {
    return "Usage: " + CommandInfo.of(this).line();
  }
}
