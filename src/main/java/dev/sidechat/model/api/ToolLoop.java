package dev.sidechat.model.api;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.output.FinishReason;
import dev.sidechat.model.Failures;
import dev.sidechat.model.ModelRequest;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.model.Thinking;
import dev.sidechat.model.Usage;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The requests of one question: it serves the model's tool calls until the model answers. */
final class ToolLoop {
  static final int MAX_REQUESTS = 6;
  private static final String ANSWER_NOW =
      "\n\n(No more tool calls are possible. Answer the question now from what you have.)";

  private final Connections connections;
  private final Dialect dialect;
  private final String model;
  private final @Nullable Thinking thinking;
  private final Toolbox toolbox;
  private final Set<Quirk> lasting;
  private final Set<Quirk> quirks = EnumSet.noneOf(Quirk.class);
  private final Progress progress;
  private final List<ChatMessage> messages = new ArrayList<>();
  private final Tally tally = new Tally();

  private @Nullable RetryWindow retries;
  private int openingMessages;
  private int requests;
  private boolean paused;
  private boolean spoke;
  private boolean aborted;

  /** Adds to {@code lasting} what the server turns out to refuse for good. */
  ToolLoop(
      Connections connections,
      Dialect dialect,
      String model,
      ModelRequest request,
      Set<Quirk> lasting,
      Progress progress) {
    this.connections = connections;
    this.dialect = dialect;
    this.model = model;
    this.thinking = request.thinking();
    this.toolbox = new Toolbox(request.tools());
    this.lasting = lasting;
    this.quirks.addAll(lasting);
    this.progress = progress;
  }

  Future<Reply> run(List<ChatMessage> opening) {
    messages.addAll(opening);
    openingMessages = opening.size();
    return send();
  }

  private Future<Reply> send() {
    return send(null);
  }

  private Future<Reply> send(@Nullable Retry retry) {
    progress.onAbort(() -> aborted = true);
    if (aborted) {
      return failedFuture(Failures.cancelled());
    }
    boolean last = ++requests == MAX_REQUESTS;
    Round round = new Round(model, messages, toolbox.specifications, last, thinking, quirks, retry);
    // One window serves all the retries of a question, from the first request that needs one.
    RetryWindow window = retries == null ? new RetryWindow() : retries;
    Listener listener = new Listener(progress, spoke ? "\n\n" : "");
    dialect.stream(round).subscribe(listener);
    return listener
        .response()
        .andThen(ended -> count(ended.result(), listener.messageStart()))
        .compose(
            response -> proceed(response, listener.spoke()),
            cause ->
                cause instanceof Refusal refusal
                    ? retry(round, refusal, window)
                    : failedFuture(cause));
  }

  private void count(@Nullable ChatResponse response, @Nullable String messageStart) {
    if (response != null) {
      tally.add(response.tokenUsage());
    } else if (messageStart != null) {
      tally.addUnfinished(messageStart);
    }
    Usage total = tally.total();
    if (total != null) {
      progress.spent(total);
    }
  }

  private Future<Reply> proceed(ChatResponse response, boolean hasText) {
    spoke |= hasText;
    Outcome outcome = dialect.read(response);
    FinishReason finish = outcome.finish();
    boolean callsTools = outcome.message().hasToolExecutionRequests();
    if (finish == FinishReason.CONTENT_FILTER) {
      throw Failures.rejected(
          "The model or its provider's content filter refused to answer. Reword the question.");
    }
    if (callsTools && finish != FinishReason.LENGTH) {
      return serve(outcome.message());
    }
    // Text that leads up to a tool call is no answer.
    if (callsTools || !hasText) {
      throw Failures.emptyAnswer(finish == FinishReason.LENGTH);
    }
    boolean truncated = finish == FinishReason.LENGTH || finish == FinishReason.OTHER;
    return succeededFuture(new Reply(null, tally.total(), truncated));
  }

  private Future<Reply> serve(AiMessage message) {
    if (requests == MAX_REQUESTS) {
      throw Failures.unavailable(
          "The model kept calling tools and never answered. Try again, or ask something narrower.");
    }
    List<Toolbox.Call> calls = Toolbox.accept(message.toolExecutionRequests(), requests);
    messages.add(
        message.toBuilder()
            .toolExecutionRequests(calls.stream().map(Toolbox.Call::request).toList())
            .build());
    String closing = requests == MAX_REQUESTS - 1 ? ANSWER_NOW : "";
    Future<Boolean> served = succeededFuture();
    for (Toolbox.Call call : calls) {
      served =
          served
              .compose(previous -> toolbox.run(call, progress))
              .map(text -> ToolExecutionResultMessage.from(call.request(), text + closing))
              .map(messages::add);
    }
    return served.compose(all -> send());
  }

  private Future<Reply> retry(Round round, Refusal refusal, RetryWindow window) {
    retries = window;
    if (!round.last() && !spoke) {
      Quirk remedy = remedy(round, refusal);
      if (remedy != null && quirks.add(remedy)) {
        if (!calledTools() && refusal.lastsFor(remedy)) {
          lasting.add(remedy);
        }
        messages.subList(openingMessages, messages.size()).clear();
        return send();
      }
      if (refusal.isPassing() && !paused && window.allows(Retry.PAUSE_MS)) {
        paused = true;
        Retry retry = new Retry(refusal);
        return connections.vertx.timer(Retry.PAUSE_MS).compose(elapsed -> send(retry));
      }
    }
    return failedFuture(refusal.toFailure(connections.endpoint));
  }

  private @Nullable Quirk remedy(Round round, Refusal refusal) {
    boolean namesTools = !round.tools().isEmpty() && refusal.names("tool", "function");
    if (calledTools()) {
      // All else has been accepted before, so it is the calls or their results that are refused.
      return namesTools || refusal.status == 400 || refusal.status == 422 ? Quirk.NO_TOOLS : null;
    }
    Quirk remedy = dialect.remedy(round, refusal);
    return remedy == null && namesTools ? Quirk.NO_TOOLS : remedy;
  }

  private boolean calledTools() {
    return messages.size() > openingMessages;
  }
}
