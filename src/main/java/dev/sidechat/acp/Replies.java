package dev.sidechat.acp;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sidechat.answer.Question;
import dev.sidechat.command.Command;
import dev.sidechat.command.Commands;
import dev.sidechat.command.NoteAction;
import dev.sidechat.command.NoteCommands;
import dev.sidechat.context.Selection;
import dev.sidechat.model.Image;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Answers our commands in the agent's place. It belongs to the desk. */
final class Replies {
  /** An extension through which editors send what is typed during a turn. */
  static final String STEERING = "_session/steering";

  private static final String ONLY_ADDRESSES =
      "A note keeps the address of an attached file, but not its content, and no image.";

  private record Ask(
      SessionKey sessionKey,
      String exchangeId,
      String question,
      @Nullable Selection selection,
      List<Image> images) {}

  private final Services services;
  private final Map<String, Reply> running = new LinkedHashMap<>();

  Replies(Services services) {
    this.services = services;
  }

  /** Answers the request if its prompt is one of our commands, and says whether it is. */
  boolean take(Conversation conversation, JsonNode request, ArrayNode prompt) {
    String preamble = Content.preamble(prompt);
    Command command =
        Command.parse(Content.text(prompt).substring(preamble.length()), services.btw());
    if (command.kind() != Command.Kind.ASK && command.kind() != Command.Kind.NOTE) {
      return false;
    }
    Reply reply = new Reply(conversation, request);
    running.put(reply.id, reply);
    try {
      if (command.asks()) {
        reply.ask(
            (Content.leadingFiles(prompt) + " " + command.text()).strip(),
            Content.selection(prompt),
            Content.images(prompt));
      } else if (command.kind() == Command.Kind.ASK) {
        reply.end(command.usage());
      } else {
        note(conversation.key(), command, prompt).onComplete(reply::end, reply::fail);
      }
    } catch (RuntimeException e) {
      // Passing the request on instead would show it to the agent.
      reply.fail(Failure.of(e));
    }
    return true;
  }

  private Future<String> note(SessionKey key, Command command, ArrayNode prompt) {
    NoteCommands commands = new NoteCommands(services.notes());
    if (NoteAction.parse(command.text()).kind() != NoteAction.Kind.ADD) {
      return commands.run(key, command);
    }
    String text = (command.text() + " " + Content.leadingFiles(prompt)).strip();
    return commands
        .run(key, new Command(command.kind(), text, command.name()))
        .map(ack -> Content.embedsContent(prompt) ? ack + "\n\n" + ONLY_ADDRESSES : ack);
  }

  void event(String method, JsonNode params) {
    Reply reply = running.get(params.path("exchangeId").asText());
    if (reply != null
        && method.equals("btw.event")
        && params.path("type").asText().equals("delta")) {
      reply.stream(params.path("text").asText());
    }
  }

  void cancelIn(String sessionId) {
    cancel(reply -> reply.conversation.sessionId().equals(sessionId));
  }

  void cancelRequest(JsonNode requestId) {
    cancel(reply -> reply.requestId.equals(requestId));
  }

  void cancelAll() {
    cancel(reply -> true);
  }

  private void cancel(Predicate<Reply> chosen) {
    for (Reply reply : running.values().stream().filter(chosen).toList()) {
      reply.finish("", "cancelled");
      var unused = services.uplink().call("btw.cancel", Map.of("exchangeId", reply.id));
    }
  }

  /** The one message that answers a request. */
  private final class Reply {
    final String id = Question.newId();
    final Conversation conversation;
    final JsonNode requestId;
    private final boolean steering;
    private final StringBuilder shown = new StringBuilder();

    /** While the agent is writing, ours goes in one piece so that the two do not interleave. */
    private boolean held;

    Reply(Conversation conversation, JsonNode request) {
      this.conversation = conversation;
      this.requestId = request.path("id");
      this.steering = request.path("method").asText().equals(STEERING);
    }

    void ask(String question, @Nullable Selection selection, List<Image> images) {
      Desk desk = services.desk();
      desk.when(
          conversation.show(),
          synced -> {
            if (running.containsKey(id)) {
              Ask ask = new Ask(conversation.key(), id, question, selection, images);
              desk.when(services.uplink().call("btw.ask", ask), this::answered, this::fail);
            }
          },
          this::fail);
    }

    void stream(String delta) {
      held |= conversation.inTurn();
      if (!held) {
        show(shown.isEmpty() ? Commands.SIDE_LABEL + "\n\n" + delta : delta);
      }
    }

    void end(String text) {
      finish(text, "end_turn");
    }

    void fail(Throwable failure) {
      String cause = requireNonNullElse(failure.getMessage(), "It cannot be reached.");
      end((shown.isEmpty() ? "" : "\n\n") + "sidechat: " + cause);
    }

    void finish(String rest, String stopReason) {
      if (running.remove(id) == null) {
        return;
      }
      if (!rest.isEmpty()) {
        show(conversation.inTurn() ? "\n\n---\n\n" + rest + "\n\n---\n\n" : rest);
      }
      services
          .editor()
          .insert(
              steering
                  ? Frames.response(requestId, "outcome", "injected")
                  : Frames.response(requestId, "stopReason", stopReason));
    }

    private void answered(JsonNode exchange) {
      String whole =
          Commands.labelled(
              exchange.path("answer").asText(), exchange.path("truncated").asBoolean());
      end(whole.startsWith(shown.toString()) ? whole.substring(shown.length()) : "\n\n" + whole);
    }

    private void show(String text) {
      shown.append(text);
      services.editor().insert(Frames.messageChunk(conversation.sessionId(), id, text));
    }
  }
}
