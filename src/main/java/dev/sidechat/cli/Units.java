package dev.sidechat.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads durations, sizes and paths as people type them. */
final class Units {
  private Units() {}

  static Duration duration(String text) {
    Map<String, Long> millis =
        Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    return Duration.ofMillis(amount(text, millis, "a duration such as 500ms, 90s, 15m or 2h"));
  }

  /** An empty one, as an unset shell variable leaves, would mean the current folder. */
  static Path path(String text) {
    if (text.isBlank()) {
      throw new TypeConversionException("the path is blank");
    }
    return Path.of(text);
  }

  /** Plain bytes, or with a binary suffix. */
  static final class Bytes implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      Map<String, Long> bytes =
          Map.of(
              "", 1L, "k", 1L << 10, "kib", 1L << 10, "m", 1L << 20, "mib", 1L << 20, "g", 1L << 30,
              "gib", 1L << 30);
      return amount(text, bytes, "a size such as 1048576, 512MiB or 2GiB");
    }
  }

  private static long amount(String text, Map<String, Long> units, String expected) {
    Matcher parts =
        Pattern.compile("(\\d{1,15}(?:\\.\\d+)?) ?([a-z]*)")
            .matcher(text.strip().toLowerCase(Locale.ROOT));
    Long unit = parts.matches() ? units.get(parts.group(2)) : null;
    if (unit == null) {
      throw new TypeConversionException("'" + text + "' is not " + expected);
    }
    return (long) Math.min(1e15, Double.parseDouble(parts.group(1)) * unit);
  }
}
