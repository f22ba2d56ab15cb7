package dev.sidechat.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.ScriptedProvider.Script;
import dev.sidechat.text.Json;
import io.vertx.core.buffer.Buffer;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The costliest input within the protocol's limits is served or refused, on a small heap. */
class OverloadIT {
  private static final int MESSAGE_BYTES = (16 << 20) - 1024;
  private static final String PUT =
      "{'jsonrpc':'2.0','id':1,'method':'sessions.put','params':{'sessionKey':'push:large','messages':[";
  private static final String ASK =
      "{'jsonrpc':'2.0','id':1,'method':'btw.ask','params':{'sessionKey':'push:small','question':'Why €?',";

  private static Rig rig;

  /** A message: its start, what fills it, and its end. A # is a running number. */
  enum Shape {
    TINY_MESSAGES(PUT, "{'role':'user','text':''},", "{'role':'user','text':''}]}}"),
    TINY_BLOCKS(PUT + "{'role':'user','content':[", "'a',", "'a']}]}}"),
    ONE_WIDE_TEXT(PUT + "{'role':'user','text':'", "a", "€'}]}}"),
    WIDE_MESSAGES(
        PUT, "{'role':'user','text':'€" + "a".repeat(900) + "'},", "{'role':'user','text':''}]}}"),
    HUGE_TOOL_INPUT(
        PUT + "{'role':'assistant','content':[{'type':'tool_use','input':['€',",
        "'" + "a".repeat(900) + "',",
        "0]}]}]}}"),
    LONG_FIELD_NAMES(ASK, "'#" + "a".repeat(40_000) + "':0,", "'end':0}}"),
    ONE_IMAGE(ASK + "'images':[{'mediaType':'image/png','data':'", "AAAA", "'}]}}"),
    HUGE_ID("{'jsonrpc':'2.0','method':'server.info','id':'", "a", "€'}");

    private final String start;
    private final String filler;
    private final String end;

    Shape(String start, String filler, String end) {
      this.start = start;
      this.filler = filler;
      this.end = end;
    }

    String ofSize(int bytes) {
      int count = (bytes - 256) / (filler.getBytes(UTF_8).length + (filler.contains("#") ? 8 : 0));
      String middle =
          filler.contains("#")
              ? IntStream.range(0, count)
                  .mapToObj(i -> filler.replace("#", Integer.toString(bytes + i)))
                  .collect(Collectors.joining())
              : filler.repeat(count);
      return (start + middle + end).replace('\'', '"');
    }
  }

  @BeforeAll
  static void start(@TempDir Path home) throws Exception {
    rig = new Rig(home);
    rig.call("sessions.put", "sessionKey", "push:small", "messages", Client.talk("Hello."));
  }

  @AfterEach
  void itStillAnswers() throws Exception {
    rig.awaitCalm();
    rig.model.reply(Script.text("Fine."));
    rig.call("sessions.delete", "sessionKey", "push:large");
    assertThat(
            rig.call("btw.ask", "sessionKey", "push:small", "question", "Well?")
                .get("answer")
                .asText())
        .isEqualTo("Fine.");
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @ParameterizedTest
  @EnumSource
  void theLargestMessagesAtOnce(Shape shape) throws Exception {
    List<String> messages = List.of(shape.ofSize(MESSAGE_BYTES), shape.ofSize(MESSAGE_BYTES / 3));
    Rig.together(6, i -> () -> i % 3 == 0 ? post(messages.get(i % 2)) : send(messages.get(i % 2)))
        .forEach(reply -> assertServedOrRefused(reply, shape == Shape.HUGE_ID));
  }

  @Test
  void anOrdinarySessionOfTheLargestSizeIsTaken() throws Exception {
    assertThat(send(Shape.WIDE_MESSAGES.ofSize(MESSAGE_BYTES)).get("error")).isNull();
  }

  @Test
  void aFullCacheLosesNothingToCallsThatAreRefused(@TempDir Path home) throws Exception {
    try (Rig full = new Rig(home)) {
      for (int i = 0; i < 30; i++) {
        full.call(
            "sessions.put",
            "sessionKey",
            "push:" + i,
            "messages",
            Client.talk("€" + "a".repeat(2 << 20)));
      }
      int kept = full.call("sessions.list").get("sessions").size();
      String message = Shape.ONE_WIDE_TEXT.ofSize(MESSAGE_BYTES);
      assertThat(Rig.together(3, i -> () -> send(full, message)))
          .allMatch(reply -> reply.at("/error/data/retryable").asBoolean());
      assertThat(full.call("sessions.list").get("sessions")).hasSize(kept);
    }
  }

  @Test
  void batchesOfLargePages() throws Exception {
    putLongMessages();
    String batch =
        Collections.nCopies(100, Wire.request(1, "sessions.history", "sessionKey", "push:large"))
            .toString();
    List<JsonNode> batches = Rig.together(2, i -> () -> i == 0 ? post(batch) : send(batch));
    assertThat(batches)
        .allSatisfy(
            replies -> assertThat(replies).hasSize(100).allMatch(OverloadIT::isServedOrRetryable));
    assertThat(batches).anyMatch(replies -> replies.get(0).has("result"));
  }

  @Test
  void readersThatStallWithAllTheirSubscriptions() throws Exception {
    putLongMessages();
    List<Wire> stalled = Stream.generate(rig::connect).limit(40).toList();
    for (Wire wire : stalled) {
      for (int i = 0; i < 255; i++) {
        wire.send(
            Wire.request(i, "sidechat.open", "sessionKey", "push:" + wire.hashCode() + "-" + i));
      }
      wire.send(Wire.request(255, "sessions.watch", "sessionKey", "push:large"));
    }
    for (int i = 0; i < 8; i++) {
      rig.call(
          "sessions.append",
          "sessionKey",
          "push:large",
          "messages",
          Client.talk(Collections.nCopies(40, i + "€".repeat(20_000)).toArray(String[]::new)));
    }
    try (Wire reader = rig.connect()) {
      await("a page for a reader that keeps up")
          .atMost(Duration.ofSeconds(20))
          .until(
              () -> {
                reader.send(Wire.request(1, "sessions.history", "sessionKey", "push:large"));
                return reader.nextReply().has("result");
              });
    } finally {
      stalled.forEach(Wire::close);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TINY_MESSAGES", "TINY_BLOCKS", "ONE_WIDE_TEXT", "WIDE_MESSAGES"})
  void hugeHistoriesAtOnce(Shape shape) throws Exception {
    Map<String, Buffer> replies = new HashMap<>();
    for (int size : List.of(2, 5, 12, 40)) {
      String put = shape.ofSize(size << 20);
      replies.put(
          "/" + size,
          Buffer.buffer("{" + put.substring(put.indexOf("\"messages"), put.length() - 1)));
    }
    rig.history = request -> request.response().end(replies.get(request.path()));
    List<String> paths = List.copyOf(replies.keySet());
    Rig.together(
            paths.size(),
            i ->
                () ->
                    send(
                        Wire.request(
                            1,
                            "sessions.history",
                            "sessionKey",
                            "http:" + paths.get(i).substring(1))))
        .forEach(reply -> assertServedOrRefused(reply, false));
  }

  @Test
  void modelsThatNeverStop() throws Exception {
    Script runaway =
        Script.text(Collections.nCopies(100, "€" + "a".repeat(10_000)).toArray(String[]::new));
    CompletableFuture<Void> gate =
        new CompletableFuture<Void>().completeOnTimeout(null, 3, TimeUnit.SECONDS);
    rig.model.reply(runaway.holdUntil(gate));
    Rig.together(
            64,
            i ->
                () -> {
                  try (Wire wire = new Wire(rig.url, rig.token("user" + i, "push:*"))) {
                    wire.send(
                        Wire.request(
                            1, "sidechat.ask", "sessionKey", "push:small", "question", "Go on."));
                    return isServedOrRetryable(wire.nextReply());
                  } catch (Wire.ClosedException closed) {
                    return closed.code == 1013 || closed.code == 1006;
                  }
                })
        .forEach(clean -> assertThat(clean).isTrue());
    rig.call("sessions.reset", "sessionKey", "push:small");
  }

  @Test
  void moreQuestionsAtOnceThanFit(@TempDir Path home) throws Exception {
    try (Rig crowded = new Rig(home, "--max-running", "0");
        Wire wire = crowded.connect()) {
      crowded.model.reply(Script.text("So far").thenHang());
      crowded.call(
          "sessions.put",
          "sessionKey",
          "push:long",
          "messages",
          Client.talk(Collections.nCopies(100, "€ word ".repeat(100)).toArray(String[]::new)));
      for (int i = 0; i < 3000; i++) {
        wire.send(Wire.request(i, "btw.ask", "sessionKey", "push:long", "question", "Which word?"));
      }
      assertThat(wire.nextReply().at("/error/data/reason").asText()).isEqualTo("rate_limited");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  crowded.metric("sidechat_questions_total") + crowded.metric("sidechat_running")
                      == 3000);
      assertThat(crowded.metric("sidechat_running")).isGreaterThan(1000);
    }
  }

  @Test
  void transcriptsThatRunningAnswersHold(@TempDir Path home) throws Exception {
    Path folder = Files.createDirectories(home.resolve(".claude/projects/app"));
    String line =
        Json.write(Map.of("type", "user", "message", Map.of("content", "word ".repeat(250))));
    Path file = Files.write(folder.resolve("0.jsonl"), Collections.nCopies(40_000, line));
    for (int i = 1; i < 5; i++) {
      Files.createLink(folder.resolve(i + ".jsonl"), file);
    }
    try (Rig own = new Rig(home)) {
      own.model.reply(Script.text("So far").thenHang());
      try (Wire wire = own.connect()) {
        List<Boolean> streaming = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
          wire.send(Wire.request(i, "btw.ask", "sessionKey", "claude:" + i, "question", "Why?"));
          JsonNode first = Json.read(wire.nextText(), JsonNode.class);
          streaming.add(first.at("/params/type").asText().equals("delta"));
          if (!streaming.get(i)) {
            assertThat(wire.nextReply().at("/error/data/reason").asText())
                .isEqualTo("rate_limited");
          }
        }
        assertThat(streaming).startsWith(true).endsWith(false);
      }
      own.awaitCalm();
    }
  }

  @Test
  void aSmallCacheStaysWithinItsBound(@TempDir Path home) throws Exception {
    try (Rig small = new Rig(home, "--cache-bytes", "1000000")) {
      for (int i = 0; i < 20; i++) {
        small.call(
            "sessions.put",
            "sessionKey",
            "push:" + i,
            "messages",
            Client.talk("word ".repeat(40_000)));
        small.call("sidechat.ask", "sessionKey", "push:" + i, "question", "Which word?");
        assertThat(small.metric("sidechat_cache_bytes")).isBetween(200_000L, 1_000_000L);
      }
      assertThat(send(small, Shape.ONE_WIDE_TEXT.ofSize(2 << 20)).at("/error/message").asText())
          .contains("--cache-bytes");
    }
  }

  private static void putLongMessages() throws InterruptedException {
    rig.call(
        "sessions.put",
        "sessionKey",
        "push:large",
        "messages",
        Client.talk(Collections.nCopies(80, "€" + "a".repeat(70_000)).toArray(String[]::new)));
  }

  private static JsonNode send(String message) throws InterruptedException {
    return send(rig, message);
  }

  private static JsonNode send(Rig to, String message) throws InterruptedException {
    try (Wire wire = to.connect()) {
      wire.send(message);
      return wire.nextReply();
    }
  }

  private static JsonNode post(String message) {
    return Json.read(
        rig.http(HttpRequest.newBuilder().POST(HttpRequest.BodyPublishers.ofString(message)), "rpc")
            .body(),
        JsonNode.class);
  }

  private static boolean isServedOrRetryable(JsonNode reply) {
    return reply.has("result") || reply.at("/error/data/retryable").asBoolean();
  }

  /** What this heap could never hold is past a limit, since trying again would not help. */
  private static void assertServedOrRefused(JsonNode reply, boolean unreadable) {
    if (!isServedOrRetryable(reply)) {
      assertThat(reply.at("/error/code").asInt())
          .as("%s", reply)
          .isEqualTo(unreadable ? -32700 : 1010);
    }
  }
}
