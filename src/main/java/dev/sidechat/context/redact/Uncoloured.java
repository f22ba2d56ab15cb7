package dev.sidechat.context.redact;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a terminal's output without its colours, which would part a name from its value. */
final class Uncoloured {
  private static final Pattern COLOUR =
      Pattern.compile("(?:\u001b|\\\\u001[bB])\\[[\\d;]{0,32}[mK]");

  private Uncoloured() {}

  /** What {@code finder} finds in the plain text, by its place in the coloured one. */
  static List<Span> find(String text, Function<String, List<Span>> finder) {
    if (text.indexOf('\u001b') < 0 && !text.contains("\\u001")) {
      return finder.apply(text);
    }
    List<Span> found = new ArrayList<>();
    Matcher colour = COLOUR.matcher(text);
    boolean more = colour.find();
    int shift = 0;
    for (Span plain : finder.apply(COLOUR.matcher(text).replaceAll(""))) {
      for (; more && colour.start() <= plain.start() + shift; more = colour.find()) {
        shift += colour.end() - colour.start();
      }
      int start = plain.start() + shift;
      for (; more && colour.start() < plain.end() + shift; more = colour.find()) {
        shift += colour.end() - colour.start();
      }
      found.add(new Span(start, plain.end() + shift));
    }
    return found;
  }
}
