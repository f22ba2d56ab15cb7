package dev.sidechat.model;

import dev.sidechat.session.Failure;
import java.util.Base64;
import java.util.Set;

/** A picture that goes with a question; {@code data} is base64. */
public record Image(String mediaType, String data) {
  private static final Set<String> TYPES =
      Set.of("image/png", "image/jpeg", "image/gif", "image/webp");

  public Image {
    if (!TYPES.contains(Failure.required(mediaType, "An image's mediaType"))) {
      throw Failure.invalid(
          "An image's mediaType is image/png, image/jpeg, image/gif or image/webp.");
    }
    try {
      if (Base64.getDecoder().decode(Failure.required(data, "An image's data")).length == 0) {
        throw Failure.invalid("An image's data is empty.");
      }
    } catch (IllegalArgumentException e) {
      throw Failure.invalid(
          "An image's data must be base64, without a data: prefix or line breaks.");
    }
  }
}
