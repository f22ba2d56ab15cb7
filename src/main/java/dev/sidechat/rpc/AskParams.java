package dev.sidechat.rpc;

import static java.util.Objects.requireNonNullElse;

import dev.sidechat.answer.Question;
import dev.sidechat.context.Selection;
import dev.sidechat.model.Image;
import dev.sidechat.model.Thinking;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The params of {@code sidechat.ask} and {@code btw.ask}. */
record AskParams(
    @Nullable String sessionKey,
    @Nullable String question,
    @Nullable Selection selection,
    @Nullable String exchangeId,
    @Nullable Thinking thinking,
    @Nullable String model,
    @Nullable List<Image> images)
    implements MethodTable.AboutSession {

  Question toQuestion(SessionKey key) {
    return new Question(
        key,
        exchangeId == null ? Question.newId() : exchangeId,
        Failure.required(question, "question"),
        selection,
        thinking,
        model,
        requireNonNullElse(images, List.of()));
  }
}
