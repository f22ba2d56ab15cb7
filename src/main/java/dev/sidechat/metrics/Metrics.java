package dev.sidechat.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.sidechat.answer.Exchange;
import dev.sidechat.answer.Kind;
import dev.sidechat.answer.Meter;
import dev.sidechat.model.Usage;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The server's figures, in Micrometer. Loading that takes longer than a question, so the first
 * endings wait in a list until someone scrapes or it fills. It belongs to the event loop.
 */
public final class Metrics implements Meter {
  private static final int MAX_WAITING = 512;

  private record Level(String name, String help, LongSupplier value) {}

  private record Ending(
      Kind kind, String outcome, @Nullable Usage usage, @Nullable Duration firstWord) {}

  private final List<Level> levels = new ArrayList<>();
  private final List<Ending> waiting = new ArrayList<>();
  private @Nullable Registry registry;

  /** Call it before the first question. */
  public void gauge(String name, String help, LongSupplier value) {
    levels.add(new Level(name, help, value));
  }

  @Override
  public void ended(
      Kind kind, Exchange exchange, @Nullable Usage spent, @Nullable Duration firstWord) {
    String outcome = exchange.error() == null ? "done" : exchange.error().reason().wireName();
    waiting.add(new Ending(kind, outcome, spent, firstWord));
    if (registry != null || waiting.size() == MAX_WAITING) {
      flush();
    }
  }

  /** Prometheus text. */
  public String scrape() {
    return flush().meters.scrape();
  }

  private Registry flush() {
    if (registry == null) {
      registry = new Registry(levels);
    }
    waiting.forEach(registry::record);
    waiting.clear();
    return registry;
  }

  private static final class Registry {
    final PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    final Timer firstWord =
        Timer.builder("sidechat.first.word")
            .description("Time from a question to the first word of its answer")
            .serviceLevelObjectives(
                IntStream.of(10, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000)
                    .mapToObj(Duration::ofMillis)
                    .toArray(Duration[]::new))
            .register(meters);

    Registry(List<Level> levels) {
      for (Level level : levels) {
        Gauge.builder(level.name(), level.value()::getAsLong)
            .description(level.help())
            .register(meters);
      }
      for (Kind kind : Kind.values()) {
        count(kind, "done", 0);
        count(kind, new Usage(0, 0, 0L));
      }
    }

    void record(Ending ending) {
      count(ending.kind(), ending.outcome(), 1);
      if (ending.usage() != null) {
        count(ending.kind(), ending.usage());
      }
      if (ending.firstWord() != null) {
        firstWord.record(ending.firstWord());
      }
    }

    private void count(Kind kind, String outcome, int questions) {
      meters
          .counter("sidechat.questions", "kind", kind.wireName(), "outcome", outcome)
          .increment(questions);
    }

    private void count(Kind kind, Usage usage) {
      long cached = requireNonNullElse(usage.cachedTokens(), 0L);
      countTokens(kind, "input", usage.inputTokens() - cached);
      countTokens(kind, "cached", cached);
      countTokens(kind, "output", usage.outputTokens());
    }

    private void countTokens(Kind kind, String type, long tokens) {
      meters
          .counter("sidechat.tokens", "kind", kind.wireName(), "type", type)
          .increment((double) tokens);
    }
  }
}
