package dev.sidechat.answer;

import dev.sidechat.context.Selection;
import dev.sidechat.model.Image;
import dev.sidechat.model.Thinking;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import dev.sidechat.session.SessionKey;
import dev.sidechat.text.Utf8;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What someone asks, checked against the protocol's limits.
 *
 * @param model one of the allowed models; null for the default
 */
public record Question(
    SessionKey sessionKey,
    String exchangeId,
    String text,
    @Nullable Selection selection,
    @Nullable Thinking thinking,
    @Nullable String model,
    List<Image> images) {
  public static final int MAX_BYTES = 64 * 1024;
  public static final int MAX_IMAGES = 8;
  private static final int MAX_ID_BYTES = 512;

  public Question {
    if (text.codePoints()
        .allMatch(
            c ->
                Character.isWhitespace(c)
                    || Character.isSpaceChar(c)
                    || Character.getType(c) == Character.FORMAT)) {
      throw Failure.invalid("The question is blank.");
    }
    if (exchangeId.isEmpty() || !Utf8.fits(exchangeId, MAX_ID_BYTES)) {
      throw Failure.invalid("exchangeId has 1 to " + MAX_ID_BYTES + " bytes.");
    }
    requireFits(text, "question");
    if (selection != null) {
      requireFits(Failure.required(selection.text(), "selection.text"), "selection");
      if (selection.messageId() != null && !Utf8.fits(selection.messageId(), MAX_ID_BYTES)) {
        throw Failure.invalid("selection.messageId has at most " + MAX_ID_BYTES + " bytes.");
      }
    }
    if (images.size() > MAX_IMAGES) {
      throw new Failure(
          Reason.LIMIT_EXCEEDED, "A question takes at most " + MAX_IMAGES + " images.");
    }
    images.forEach(image -> Failure.required(image, "An image"));
  }

  /** A plain question with a new id. */
  public static Question of(SessionKey sessionKey, String text) {
    return new Question(sessionKey, newId(), text, null, null, null, List.of());
  }

  public Question withSelection(@Nullable Selection other) {
    return new Question(sessionKey, exchangeId, text, other, thinking, model, images);
  }

  /** Ids need only be distinct, and a secure generator is slow to start. */
  public static String newId() {
    var random = ThreadLocalRandom.current();
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }

  private static void requireFits(String text, String what) {
    if (!Utf8.fits(text, MAX_BYTES)) {
      throw new Failure(
          Reason.LIMIT_EXCEEDED, "The " + what + " is over the limit of 64 KiB. Shorten it.");
    }
  }
}
