package dev.sidechat.model;

import dev.sidechat.text.Lines;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes what a provider or a program says fit to show: one short line, without our keys. */
public final class Secrets {
  private static final int MAX_CHARACTERS = 300;

  /** Anything shorter is a placeholder for a server that wants no key, and occurs in any text. */
  private static final int SHORTEST_KEY = 6;

  /** A word that shares this many characters in a row with a key is a cut echo of it. */
  private static final int TELLING_LENGTH = 12;

  private static final Pattern ELISION = Pattern.compile("\\*\\*\\*|\\.\\.\\.|…");
  private static final int UNMASKED_LENGTH = 4;

  private final List<String> keys;

  public Secrets(Collection<String> keys) {
    this.keys =
        keys.stream().map(String::strip).filter(key -> key.length() >= SHORTEST_KEY).toList();
  }

  public String quote(String said) {
    return Arrays.stream(Lines.first(said, MAX_CHARACTERS).split("[\\s\\p{Cntrl}]+"))
        .map(word -> keys.stream().anyMatch(key -> reveals(word, key)) ? "[key]" : word)
        .collect(Collectors.joining(" "));
  }

  private static boolean reveals(String word, String key) {
    int length =
        ELISION.matcher(word).find() ? UNMASKED_LENGTH : Math.min(TELLING_LENGTH, key.length());
    return IntStream.rangeClosed(0, key.length() - length)
        .anyMatch(from -> word.contains(key.substring(from, from + length)));
  }
}
