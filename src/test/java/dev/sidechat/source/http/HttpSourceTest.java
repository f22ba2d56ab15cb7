package dev.sidechat.source.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.testing.Client;
import dev.sidechat.testing.Contract;
import dev.sidechat.testing.Loop;
import dev.sidechat.testing.Served;
import dev.sidechat.text.Json;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpSourceTest {
  private static final String KEY = "http:team/a b";
  private static final int CACHE_BYTES = 1 << 20;
  private final Loop host = new Loop();
  private final List<String> asked = new CopyOnWriteArrayList<>();
  private volatile Consumer<HttpServerRequest> script;
  private Supplier<Served> serve;
  private Served served;

  @BeforeEach
  void start(@TempDir Path home) {
    int port =
        host.await(
                () ->
                    host.vertx
                        .createHttpServer()
                        .requestHandler(
                            request -> {
                              asked.add(request.getHeader("Authorization") + " " + request.uri());
                              script.accept(request);
                            })
                        .listen(0, "127.0.0.1"))
            .actualPort();
    serve =
        () ->
            new Served(
                home,
                settings ->
                    settings
                        .cacheBytes(CACHE_BYTES)
                        .historyUrl("http://127.0.0.1:" + port + "/history/?team=1"));
    served = serve.get();
  }

  @AfterEach
  void stop() {
    served.close();
    host.close();
  }

  private static void reply(HttpServerRequest request, Object... fields) {
    String body = Json.write(Client.params(fields));
    Contract.check(
        Contract.HTTP.at("/components/schemas/History"), Json.read(body, JsonNode.class));
    request.response().end(body);
  }

  private static List<Map<String, Object>> said(String text) {
    return List.of(Client.params("role", "user", "content", text));
  }

  private List<String> history() {
    return served.owner.call("sessions.history", "sessionKey", KEY).findValuesAsText("text");
  }

  @Test
  void readsOnlyWhatIsNewAfterACursor() {
    script =
        request ->
            reply(
                request,
                "messages",
                said(request.getParam("after") == null ? "one" : "two"),
                "cursor",
                "c&1");
    assertThat(history()).containsExactly("one");
    assertThat(history()).containsExactly("one", "two");
    assertThat(asked)
        .containsExactly(
            "Bearer history-token /history/team%2Fa%20b?team=1",
            "Bearer history-token /history/team%2Fa%20b?team=1&after=c%261");
  }

  private void beInEpoch(int epoch) {
    script = request -> reply(request, "messages", said("a task"), "epoch", epoch);
  }

  private void note(String text) {
    served.owner.call("notes.add", "sessionKey", KEY, "text", text);
  }

  private List<String> notes() {
    return served.owner.call("notes.list", "sessionKey", KEY).findValuesAsText("text");
  }

  private void restart() {
    served.close();
    served = serve.get();
  }

  @Test
  void aNoteLeftAfterAResetThatNoOneHasFoundYetStays() {
    beInEpoch(1);
    note("for the old task");
    beInEpoch(2);
    note("for the new task");
    history();
    assertThat(notes()).containsExactly("for the new task");
  }

  @Test
  void notesOutlastARestartButNotAResetDuringIt() {
    beInEpoch(1);
    note("for the old task");
    restart();
    history();
    assertThat(notes()).containsExactly("for the old task");

    restart();
    beInEpoch(2);
    assertThat(served.owner.call("notes.deliver", "sessionKey", KEY).path("prompt").asText())
        .isEmpty();
    assertThat(notes()).isEmpty();
  }

  @Test
  void aNoteLeftWhileTheHostIsFailingOrSilentOutlastsTheResetThatWasHiddenThen() {
    beInEpoch(1);
    note("for the old task");
    script = request -> request.response().setStatusCode(503).end();
    note("one");
    script = request -> {};
    note("two");
    beInEpoch(2);
    history();
    assertThat(notes()).containsExactly("one", "two");
    beInEpoch(3);
    history();
    assertThat(notes()).isEmpty();
  }

  @Test
  void aNoteLeftDuringAnOutageGoesWithALaterReset() {
    script = request -> request.response().setStatusCode(503).end();
    note("for the first task");
    beInEpoch(1);
    history();
    assertThat(notes()).hasSize(1);
    beInEpoch(2);
    history();
    assertThat(notes()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"404,new", "410,new", "503,old new", "429,old new"})
  void aCursorIsDroppedOnlyIfTheHostRefusedIt(int status, String texts) {
    script = request -> reply(request, "messages", said("old"), "cursor", 1);
    history();
    script = request -> request.response().setStatusCode(status).end();
    assertThatThrownBy(this::history);
    script = request -> reply(request, "messages", said("new"), "cursor", 2);
    assertThat(history()).containsExactly(texts.split(" "));
  }

  @Test
  void afterAResetTheWholeHistoryIsReadAgain() {
    script = request -> reply(request, "messages", said("old"), "cursor", 1);
    history();
    served.owner.call("sessions.reset", "sessionKey", KEY);
    script = request -> reply(request, "messages", said("new"), "cursor", 1);
    assertThat(history()).containsExactly("new");
  }

  @Test
  void aNewEpochClearsTheThreadAndItsFinderIsAnsweredFirst() {
    script = request -> reply(request, "messages", said("the old plan"), "cursor", 1, "epoch", 1);
    served.owner.call("sidechat.ask", "sessionKey", KEY, "question", "Before?");
    served.owner.call("notes.add", "sessionKey", KEY, "text", "for the old plan");
    script =
        request ->
            reply(
                request,
                "messages",
                said(request.getParam("after") == null ? "a new task" : "a fragment"),
                "cursor",
                1,
                "epoch",
                2);
    served.owner.call("sidechat.ask", "sessionKey", KEY, "question", "After?");
    assertThat(served.model.awaitRequest(1).text())
        .contains("a new task")
        .doesNotContain("old plan", "Before?", "a fragment");
    assertThat(served.owner.call("sidechat.open", "sessionKey", KEY).findValuesAsText("question"))
        .containsExactly("After?");
    assertThat(served.owner.call("notes.list", "sessionKey", KEY).path("notes")).isEmpty();
  }

  @Test
  void aResetIsNoticedAfterTheCacheHasTurnedOver() {
    script = request -> reply(request, "messages", said("the old plan"), "epoch", 1);
    served.owner.call("sidechat.ask", "sessionKey", KEY, "question", "Before?");
    for (int i = 0; i < 12; i++) {
      served.push("x".repeat(CACHE_BYTES / 8));
    }
    script = request -> reply(request, "messages", said("a new task"), "epoch", 2);
    served.owner.call("sidechat.ask", "sessionKey", KEY, "question", "After?");
    assertThat(served.owner.call("sidechat.open", "sessionKey", KEY).findValuesAsText("question"))
        .containsExactly("After?");
  }

  @Test
  void aFailedReadIsRetryableAndCallsNoModel() {
    List<Consumer<HttpServerRequest>> faults =
        List.of(
            request -> request.response().setStatusCode(503).end(),
            request ->
                request.response().setStatusCode(302).putHeader("Location", "/history/other").end(),
            request -> request.connection().close(),
            request ->
                request
                    .response()
                    .putHeader("Content-Length", "99")
                    .write("{\"messages\":[]}")
                    .onComplete(sent -> request.connection().close()),
            request -> request.response().end(""),
            request -> request.response().end("<html>Sign in</html>"),
            request -> request.response().end("{\"messages\":[]} and more"),
            request -> request.response().end("{}"),
            request ->
                request.response().end("{\"messages\":[{\"role\":\"robot\",\"text\":\"x\"}]}"));
    for (Consumer<HttpServerRequest> fault : faults) {
      script = fault;
      assertThat(
              served.owner.reason(
                  "sidechat.ask", "sessionKey", KEY, "question", "Why?", "exchangeId", "q"))
          .isEqualTo("history_unavailable");
    }
    script = request -> request.response().setStatusCode(404).end();
    assertThat(
            served.owner.reason(
                "sidechat.ask", "sessionKey", KEY, "question", "Why?", "exchangeId", "q"))
        .isEqualTo("session_not_found");
    assertThat(served.model.requests()).isEmpty();
  }

  @Test
  void aCancelledQuestionDoesNotLeaveTheNextBehindAHungHost() {
    script = request -> {};
    CompletableFuture<JsonNode> hung =
        served.owner.start("sidechat.ask", "sessionKey", KEY, "question", "One?");
    await().until(() -> asked.size() == 1);
    script = request -> reply(request, "messages", said("back"));
    served.owner.call("sidechat.cancel", "sessionKey", KEY);
    assertThat(Client.wait(hung).at("/error/data/reason").asText()).isEqualTo("cancelled");
    assertThat(
            served
                .owner
                .call("sidechat.ask", "sessionKey", KEY, "question", "Two?")
                .path("status")
                .asText())
        .isEqualTo("done");
  }

  @Test
  void aWatcherHearsOnlyOfWhatChanged() {
    script = request -> reply(request, "messages", Client.talk("one"));
    served.owner.call("sessions.watch", "sessionKey", KEY);
    history();
    script = request -> reply(request, "messages", Client.talk("one", "two"));
    assertThat(served.owner.awaitEvent("sessions.event", "messages").findValuesAsText("text"))
        .containsExactly("two");
    assertThat(served.owner.events("sessions.event")).hasSize(1);
  }
}
