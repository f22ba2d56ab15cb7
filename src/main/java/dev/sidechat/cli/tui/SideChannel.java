package dev.sidechat.cli.tui;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.command.Commands;
import dev.sidechat.text.Lines;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs what is typed about one session, and holds the card that shows the outcome. */
final class SideChannel {
  private static final int HEADING_CHARACTERS = 200;

  private final Backend backend;
  private final String sessionKey;
  private @Nullable Card card;

  SideChannel(Backend backend, String sessionKey) {
    this.backend = backend;
    this.sessionKey = sessionKey;
  }

  @Nullable Card card() {
    return card;
  }

  boolean busy() {
    return card != null && card.running();
  }

  /** {@code failed} runs only while the card is still on show. */
  void ask(String question, Runnable failed) {
    Card answer = show(Lines.first(question, HEADING_CHARACTERS) + "\n" + Commands.SIDE_LABEL);
    Map<String, String> params =
        new HashMap<>(
            Map.of("sessionKey", sessionKey, "question", question, "exchangeId", answer.id));
    if (backend.model() != null) {
      params.put("model", backend.model());
    }
    backend.call(
        "btw.ask",
        params,
        exchange ->
            answer.finish(
                (exchange.path("truncated").asBoolean() ? Commands.CUT_SHORT + " " : "")
                    + "By "
                    + exchange.path("model").asText()
                    + "."),
        why -> fail(answer, why, failed));
  }

  void run(String line, Runnable failed) {
    Card reply = show(Lines.first(line, HEADING_CHARACTERS));
    backend.call(
        "commands.run",
        Map.of("sessionKey", sessionKey, "line", line),
        result -> {
          reply.append(result.path("reply").asText());
          reply.finish("");
        },
        why -> fail(reply, why, failed));
  }

  void say(String heading, String text) {
    Card said = show(heading);
    said.append(text);
    said.finish("");
  }

  void heardDelta(JsonNode event) {
    if (card != null && card.id.equals(event.path("exchangeId").asText())) {
      card.append(event.path("text").asText());
    }
  }

  void stop() {
    if (card != null && card.running()) {
      backend.send("btw.cancel", Map.of("exchangeId", card.id));
      card.finish("Stopped.");
    }
  }

  void dismiss() {
    stop();
    card = null;
  }

  private Card show(String heading) {
    dismiss();
    card = new Card(heading);
    return card;
  }

  private static void fail(Card card, String why, Runnable failed) {
    if (card.running()) {
      card.fail(why);
      failed.run();
    }
  }
}
