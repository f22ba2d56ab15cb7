package dev.sidechat.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows ACP version 1 and takes each frame to its session. It belongs to the desk. */
final class Conversations {
  private static final int VERSION = 1;
  private static final int MAX_AWAITED = 1024;

  /** How long an agent has to list its commands before the editor is given ours alone. */
  private static final Duration COMMANDS_PATIENCE = Duration.ofSeconds(1);

  private final Services services;
  private final Replies replies;
  private final Map<String, Conversation> open = new HashMap<>();

  /** What to do with the response to each of the editor's requests that concerns us. */
  private final Map<JsonNode, Consumer<JsonNode>> awaited = new HashMap<>();

  private boolean understood = true;

  Conversations(Services services) {
    this.services = services;
    this.replies = new Replies(services);
  }

  Verdict fromEditor(ObjectNode frame) {
    if (!understood) {
      return Verdict.UNTOUCHED;
    }
    JsonNode params = frame.path("params");
    String sessionId = params.path("sessionId").asText("");
    String cwd = params.path("cwd").textValue();
    switch (frame.path("method").asText()) {
      case "initialize" -> onResponse(frame, this::initialized);
      case "session/new", "session/fork" -> onResponse(frame, response -> created(response, cwd));
      case "session/load", "session/resume" -> reopen(frame, sessionId, cwd);
      case "session/close", "session/delete" -> close(sessionId);
      case "session/cancel" -> replies.cancelIn(sessionId);
      case "$/cancel_request" -> replies.cancelRequest(params.path("requestId"));
      case "session/prompt", Replies.STEERING -> {
        if (frame.has("id")
            && !sessionId.isEmpty()
            && params.get("prompt") instanceof ArrayNode prompt) {
          return prompt(conversation(sessionId, null), frame, prompt);
        }
      }
      default -> {}
    }
    return Verdict.UNTOUCHED;
  }

  Verdict fromAgent(ObjectNode frame) {
    if (!frame.has("method")) {
      Consumer<JsonNode> then = awaited.remove(frame.path("id"));
      if (then != null) {
        then.accept(frame);
      }
    } else if (understood && frame.path("method").asText().equals("session/update")) {
      return update(frame.path("params"));
    }
    return Verdict.UNTOUCHED;
  }

  void event(String method, JsonNode params) {
    replies.event(method, params);
  }

  /** Also lets a server that was started meanwhile learn of the pushed sessions. */
  CompletableFuture<Void> sync() {
    return forAll(Conversation::sync);
  }

  CompletableFuture<Void> closeAll() {
    replies.cancelAll();
    CompletableFuture<Void> closed = forAll(Conversation::close);
    open.clear();
    return closed;
  }

  private CompletableFuture<Void> forAll(Function<Conversation, CompletableFuture<Void>> job) {
    return CompletableFuture.allOf(
        open.values().stream().map(job).toArray(CompletableFuture[]::new));
  }

  private Verdict prompt(Conversation conversation, ObjectNode request, ArrayNode prompt) {
    if (replies.take(conversation, request, prompt)) {
      return Verdict.WITHHELD;
    }
    if (request.path("method").asText().equals(Replies.STEERING)) {
      return Verdict.UNTOUCHED;
    }
    Turn turn = conversation.beginTurn(prompt);
    onResponse(request, response -> conversation.endTurn(turn, response));
    return turn.amended ? Verdict.AMENDED : Verdict.UNTOUCHED;
  }

  private Verdict update(JsonNode params) {
    String sessionId = params.path("sessionId").asText("");
    JsonNode update = params.path("update");
    Conversation known = open.get(sessionId);
    if (known != null) {
      return known.update(update);
    }
    // Commands may come before the response that names a new session. Other strangers are
    // sub-agents, which are part of their parent's work.
    return !sessionId.isEmpty() && update.has("availableCommands")
        ? conversation(sessionId, null).update(update)
        : Verdict.UNTOUCHED;
  }

  private void initialized(JsonNode response) {
    understood = response.at("/result/protocolVersion").asInt(VERSION) == VERSION;
    if (!understood) {
      Desk.warn("The editor and the agent do not speak ACP version 1, so sidechat only relays.");
    }
  }

  private void created(JsonNode response, @Nullable String cwd) {
    String sessionId = response.at("/result/sessionId").asText("");
    if (!sessionId.isEmpty()) {
      Conversation conversation = conversation(sessionId, cwd);
      conversation.startsAfresh();
      services.desk().after(COMMANDS_PATIENCE, conversation::offerCommands);
    }
  }

  private void reopen(ObjectNode request, String sessionId, @Nullable String cwd) {
    if (sessionId.isEmpty()) {
      return;
    }
    boolean wasOpen = open.containsKey(sessionId);
    Conversation conversation = conversation(sessionId, cwd);
    if (request.path("method").asText().equals("session/load")) {
      conversation.awaitReplay();
    }
    onResponse(
        request,
        response -> {
          if (response.has("result")) {
            services.desk().after(COMMANDS_PATIENCE, conversation::offerCommands);
          } else if (!wasOpen) {
            close(sessionId);
          }
        });
  }

  private void close(String sessionId) {
    replies.cancelIn(sessionId);
    Conversation conversation = open.remove(sessionId);
    if (conversation != null) {
      var unused = conversation.close();
    }
  }

  private Conversation conversation(String sessionId, @Nullable String cwd) {
    Conversation conversation =
        open.computeIfAbsent(sessionId, id -> new Conversation(services, id));
    if (cwd != null) {
      conversation.worksIn(cwd);
    }
    return conversation;
  }

  private void onResponse(ObjectNode request, Consumer<JsonNode> then) {
    if (request.has("id") && awaited.size() < MAX_AWAITED) {
      awaited.put(request.get("id"), then);
    }
  }
}
