package dev.sidechat.cli;

import dev.sidechat.text.Json;
import java.util.Locale;
import java.util.Objects;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends logs to stderr. An exception is shown by its types and stack alone, since the message of a
 * parser or an HTTP client may quote session text or a key.
 */
final class Logs extends Formatter {
  enum Format {
    TEXT,
    JSON
  }

  private record Entry(
      String time, String level, String logger, String message, @Nullable String exception) {}

  private final Format format;

  private Logs(Format format) {
    this.format = format;
  }

  static void configure(Format format) {
    LogManager.getLogManager().reset();
    ConsoleHandler handler = new ConsoleHandler();
    handler.setFormatter(new Logs(format));
    // Vert.x says this of a refused WebSocket, whose failure is reported in its own words.
    handler.setFilter(record -> !"Connection evicted".equals(record.getMessage()));
    java.util.logging.Logger.getLogger("").addHandler(handler);
  }

  @Override
  public String format(LogRecord record) {
    String level =
        record.getLevel().equals(Level.SEVERE)
            ? "error"
            : record.getLevel().getName().toLowerCase(Locale.ROOT);
    String exception = record.getThrown() == null ? null : describe(record.getThrown());
    Entry entry =
        new Entry(
            record.getInstant().toString(),
            level,
            record.getLoggerName(),
            formatMessage(record),
            exception);
    return format == Format.JSON
        ? Json.write(entry) + "\n"
        : entry.time()
            + " "
            + level
            + ": "
            + entry.message()
            + (exception == null ? "" : "\n" + exception)
            + "\n";
  }

  private static String describe(Throwable thrown) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(5)
        .map(
            cause ->
                cause.getClass().getName()
                    + Stream.of(cause.getStackTrace())
                        .limit(12)
                        .map(frame -> "\n\tat " + frame)
                        .collect(Collectors.joining()))
        .collect(Collectors.joining("\ncaused by "));
  }
}
