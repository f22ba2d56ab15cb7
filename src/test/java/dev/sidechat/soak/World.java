package dev.sidechat.soak;

import static dev.sidechat.testing.Client.params;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidechat.testing.Client;
import dev.sidechat.testing.ScriptedProvider;
import dev.sidechat.testing.ScriptedProvider.Script;
import dev.sidechat.text.Json;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The sessions, their host and the model of a soak. Every text is marked with its owner, as {@code
 * «user7»}, and the model repeats each mark that it is shown, so a leak by any path reaches a
 * client.
 */
final class World {
  static final Pattern MARK = Pattern.compile("«([^«»]*)»");

  /** A session that everyone may read, with pages too large for a socket's buffers. */
  static final String LIBRARY = "push:library";

  private static final Pattern ORDER = Pattern.compile("(?s).*question (\\S+) is ([A-Z_]+)");

  /** What a question asks the model to do. */
  enum Conduct {
    PROMPT,
    SLOW,
    REJECTED,
    UNAVAILABLE,
    CUT,
    ENDS_EARLY,
    SILENT;

    boolean isFault() {
      return this != PROMPT && this != SLOW;
    }
  }

  private final Random random;
  private final Map<String, Integer> epochs = new ConcurrentHashMap<>();

  World(long seed) {
    random = new Random(seed);
  }

  static String session(int number) {
    return (number % 2 == 0 ? "push:" : "http:") + number;
  }

  static List<Map<String, Object>> messages(String session) {
    return Client.talk(
        IntStream.range(0, 12)
            .mapToObj(step -> "Step " + step + " of «" + session + "» moves the parser on.")
            .toArray(String[]::new));
  }

  static String question(String user, String id, Conduct conduct) {
    return "For «" + user + "», question " + id + " is " + conduct;
  }

  static String answerEnding(String id) {
    return " That settles " + id + ".";
  }

  void restart(String session) {
    epochs.merge(session, 1, Integer::sum);
  }

  Script answer(ScriptedProvider.Request request) {
    String prompt = request.text();
    Matcher order = ORDER.matcher(prompt);
    assertThat(order.lookingAt()).isTrue();
    String marks =
        MARK.matcher(prompt)
            .results()
            .map(mark -> mark.group())
            .distinct()
            .collect(Collectors.joining());
    Script whole = Script.text("Seen: ", marks, answerEnding(order.group(1)));
    Script script =
        switch (Conduct.valueOf(order.group(2))) {
          case PROMPT -> whole;
          case SLOW -> whole.drip(Duration.ofMillis(25));
          case REJECTED -> Script.error(401, "Bad key.");
          case UNAVAILABLE -> Script.error(503, "Busy.");
          case CUT -> whole.thenCut();
          case ENDS_EARLY -> whole.thenEndEarly();
          case SILENT -> whole.thenHang();
        };
    // So that the server's pool lets go of idle connections within the test's time.
    return script.header("Keep-Alive", "timeout=1");
  }

  void serveHistory(HttpServerRequest request) {
    String session = "http:" + request.path().substring(1);
    switch (random.nextInt(200)) {
      case 0, 1 -> request.response().setStatusCode(500).end();
      case 2, 3 -> request.response().end("{\"messages\":[{\"role\":");
      case 4, 5 -> request.connection().close();
      case 6 -> request.response().setChunked(true).write("{");
      default ->
          request
              .response()
              .end(
                  Json.write(
                      params(
                          "messages",
                          request.getParam("after") == null ? messages(session) : List.of(),
                          "epoch",
                          epochs.getOrDefault(session, 0),
                          "cursor",
                          "end")));
    }
  }
}
