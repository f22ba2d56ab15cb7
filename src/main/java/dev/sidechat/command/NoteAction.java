package dev.sidechat.command;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the text after {@code /note} asks for. A keyword counts only as the whole text.
 *
 * @param position of the note to remove, from 1; it may be out of range
 */
public record NoteAction(Kind kind, int position) {
  private static final Pattern REMOVE =
      Pattern.compile("remove[\\s\\p{Z}]+(-?\\d+)", Pattern.CASE_INSENSITIVE);

  public enum Kind {
    USAGE,
    LIST,
    CLEAR,
    REMOVE,
    ADD
  }

  public static NoteAction parse(String text) {
    Matcher remove = REMOVE.matcher(text);
    if (remove.matches()) {
      // The cast saturates, so a number of any length is merely out of range.
      return new NoteAction(Kind.REMOVE, (int) Double.parseDouble(remove.group(1)));
    }
    Kind kind =
        switch (text.toLowerCase(Locale.ROOT)) {
          case "" -> Kind.USAGE;
          case "list" -> Kind.LIST;
          case "clear" -> Kind.CLEAR;
          default -> Kind.ADD;
        };
    return new NoteAction(kind, 0);
  }
}
