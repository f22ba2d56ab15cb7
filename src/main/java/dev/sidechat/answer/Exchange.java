package dev.sidechat.answer;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sidechat.context.Briefing;
import dev.sidechat.context.Citation;
import dev.sidechat.context.Saw;
import dev.sidechat.context.Selection;
import dev.sidechat.model.Reply;
import dev.sidechat.model.Usage;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A question and its answer so far, as clients see it.
 *
 * @param phase what a running exchange is doing other than writing
 * @param tool the running tool, in the phase {@code TOOL}
 * @param imageCount how many images went with the question; they are not kept
 */
public record Exchange(
    String id,
    String question,
    @Nullable Selection selection,
    @Nullable Integer imageCount,
    long askedAt,
    Status status,
    @Nullable Phase phase,
    @Nullable String tool,
    String answer,
    List<Citation> sources,
    @Nullable String model,
    @Nullable Boolean truncated,
    @Nullable Usage usage,
    @Nullable Saw saw,
    @Nullable Problem error,
    @Nullable Long endedAt) {

  public enum Status {
    @JsonProperty("preparing")
    PREPARING,
    @JsonProperty("answering")
    ANSWERING,
    @JsonProperty("done")
    DONE,
    @JsonProperty("failed")
    FAILED
  }

  public enum Phase {
    @JsonProperty("thinking")
    THINKING,
    @JsonProperty("tool")
    TOOL
  }

  /** Why an exchange failed. */
  public record Problem(
      Reason reason, String message, boolean retryable, @Nullable Long retryAfterMs) {}

  public static Exchange asked(Question question, long now) {
    Integer images = question.images().isEmpty() ? null : question.images().size();
    return new Exchange(
        question.exchangeId(),
        question.text(),
        question.selection(),
        images,
        now,
        Status.PREPARING,
        null,
        null,
        "",
        List.of(),
        null,
        null,
        null,
        null,
        null,
        null);
  }

  public boolean running() {
    return status == Status.PREPARING || status == Status.ANSWERING;
  }

  Exchange answering(@Nullable String byModel, @Nullable Phase newPhase, @Nullable String newTool) {
    return new Exchange(
        id,
        question,
        selection,
        imageCount,
        askedAt,
        Status.ANSWERING,
        newPhase,
        newTool,
        answer,
        sources,
        byModel,
        null,
        null,
        null,
        null,
        null);
  }

  public Exchange withAnswer(String text) {
    return new Exchange(
        id,
        question,
        selection,
        imageCount,
        askedAt,
        status,
        phase,
        tool,
        text,
        sources,
        model,
        truncated,
        usage,
        saw,
        error,
        endedAt);
  }

  Exchange done(Reply reply, Briefing briefing, long now) {
    return new Exchange(
        id,
        question,
        selection,
        imageCount,
        askedAt,
        Status.DONE,
        null,
        null,
        answer,
        briefing.citations(answer),
        model,
        reply.truncated() ? true : null,
        reply.usage(),
        briefing.saw(),
        null,
        now);
  }

  /** Ends it, keeping what was streamed. */
  public Exchange failed(Failure failure, long now) {
    Problem problem =
        new Problem(
            failure.reason(),
            failure.getMessage(),
            failure.reason().retryable(),
            failure.retryAfterMs());
    return new Exchange(
        id,
        question,
        selection,
        imageCount,
        askedAt,
        Status.FAILED,
        null,
        null,
        answer,
        sources,
        model,
        null,
        null,
        null,
        problem,
        now);
  }

  /** The outcome for whoever asked: this exchange if it is done, else its failure. */
  public Future<Exchange> outcome() {
    return error == null
        ? succeededFuture(this)
        : failedFuture(new Failure(error.reason(), error.message(), error.retryAfterMs(), id));
  }
}
