package dev.sidechat.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.answer.Question;
import dev.sidechat.cli.tui.Printable;
import dev.sidechat.cli.tui.SessionLabels;
import dev.sidechat.model.Thinking;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sidechat btw}. */
@Command(
    name = "btw",
    aliases = "side",
    preprocessor = FreeText.class,
    description = {
      "Ask once about a session. The agent sees neither question nor answer.",
      "Piped input becomes the selection or, with no QUESTION, the question."
    })
final class BtwCommand implements Callable<Integer> {
  @Mixin private LinkOptions linking;
  @Mixin private StandardInput input;

  @Option(
      names = {"-s", "--session"},
      paramLabel = "SESSION",
      description = "A key, or a unique part of an id or title. Default: this folder's newest.")
  private @Nullable String session;

  @Option(names = "--thinking", paramLabel = "LEVEL", description = "off, low, medium or high.")
  private @Nullable Thinking thinking;

  @Option(names = "--json", description = "Print the finished exchange as JSON.")
  private boolean json;

  @Parameters(
      paramLabel = "QUESTION",
      description = "Its words. Options go before them, or after a quoted question.")
  private List<String> words = List.of();

  /** Pieces of the answer, then an empty one. Printing may block, which the event loop must not. */
  private final BlockingQueue<Optional<String>> deltas = new LinkedBlockingQueue<>();

  @Override
  public Integer call() throws InterruptedException {
    Map<String, Object> params = question();
    Link link = linking.open(this::heard);
    SessionFinder finder = new SessionFinder(link::call);
    SessionInfo chosen = session == null ? finder.newestHere() : finder.named(session);
    if (link.isLocal()
        && SessionFinder.isUnread(chosen)
        && chosen.sessionKey().source().equals("push")) {
      throw new Failure(
          Reason.SESSION_NOT_FOUND,
          "A push: session lives in its server, and none is in use. Start it, or check --state-dir.");
    }
    Output.tell("Asking about " + SessionLabels.describe(chosen) + ".");
    params.put("sessionKey", chosen.sessionKey().toString());

    CompletableFuture<JsonNode> asked =
        link.call("btw.ask", params).whenComplete((done, failed) -> deltas.add(Optional.empty()));
    if (json) {
      Output.json(
          asked.join().<ObjectNode>deepCopy().put("sessionKey", chosen.sessionKey().toString()));
    } else {
      stream();
    }
    if (asked.join().path("truncated").asBoolean()) {
      Output.tell("The answer was cut short at the model's output limit.");
    }
    return 0;
  }

  private Map<String, Object> question() throws InterruptedException {
    String piped = input.read(Question.MAX_BYTES);
    String question = words.isEmpty() ? piped : String.join(" ", words);
    if (question.isBlank()) {
      throw Failure.invalid("Give a question, as in: sidechat btw \"what is it doing?\"");
    }
    Map<String, Object> params = new HashMap<>(Map.of("question", question));
    if (!words.isEmpty() && !piped.isBlank()) {
      params.put("selection", Map.of("text", piped));
    }
    AnswerOptions.ifGiven(thinking, level -> params.put("thinking", level.wireName()));
    AnswerOptions.ifGiven(linking.namedModel(), model -> params.put("model", model));
    return params;
  }

  private void heard(String method, JsonNode event) {
    if (event.path("type").asText().equals("delta")) {
      deltas.add(Optional.of(event.path("text").asText()));
    }
  }

  private void stream() throws InterruptedException {
    Printable answer = new Printable();
    boolean midLine = false;
    for (Optional<String> delta = deltas.take(); delta.isPresent(); delta = deltas.take()) {
      String text = answer.next(delta.get());
      Output.write(text);
      midLine = text.isEmpty() ? midLine : !text.endsWith("\n");
    }
    if (midLine) {
      Output.write("\n");
    }
  }
}
