package dev.sidechat.channel;

import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * How one app differs from the others, as far as the shared code cares.
 *
 * @param name as its maker writes it
 * @param maxChars the longest message that it takes
 * @param literal keeps a text from being read as the app's markup
 * @param groups those in which replies may be seen
 */
public record ChatApp(
    String name,
    int maxChars,
    UnaryOperator<String> literal,
    Set<String> senders,
    Set<String> groups) {
  /** As in option and file names. */
  String id() {
    return name.toLowerCase(Locale.ROOT);
  }
}
