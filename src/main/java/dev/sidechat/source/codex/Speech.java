package dev.sidechat.source.codex;

import static dev.sidechat.source.file.Records.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.source.file.Records;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

/**
 * What the user or the agent said, without what Codex injects in the user's name.
 *
 * @param words without images, which each form of a message writes differently
 */
record Speech(String words, int images) {
  static final String PROVENANCE = "internal_chat_message_metadata_passthrough";

  private static final Pattern INJECTED_ANYWHERE =
      Pattern.compile(
          "# AGENTS\\.md instructions|<(environment_context|user_instructions|turn_aborted|user-notes)>");

  /** Codex wraps what it adds in a tag, and unlike HTML's, its tags mostly have two words. */
  private static final Pattern INJECTED_FOR_THE_MODEL =
      Pattern.compile(
          "<([a-z]++_[a-z_]++|skill|permissions)[ >]|</?image[ >]|Warning: (apply_patch was requested|The maximum number of unified exec)");

  private static final String EDITOR_CONTEXT = "# Context from my IDE setup:";
  private static final String REQUEST = "## My request for Codex:";

  /** From a string, or from the parts of any form of message or output. */
  static Speech of(JsonNode content) {
    return of(content, (index, text) -> true);
  }

  /** From an event that reports the user's input. */
  static Speech typed(JsonNode content) {
    return of(content, (index, text) -> !startsWith(text, INJECTED_ANYWHERE)).request();
  }

  /** From a message as the model gets it; newer versions name each part's kind. */
  static Speech sent(JsonNode message) {
    JsonNode kinds = message.path(PROVENANCE).path("content_item_kinds");
    return of(
            message.path("content"),
            (index, text) ->
                kinds.path(index).asText("user.").startsWith("user.")
                    && !startsWith(text, INJECTED_ANYWHERE)
                    && !startsWith(text, INJECTED_FOR_THE_MODEL))
        .request();
  }

  Speech plusImages(int count) {
    return new Speech(words, images + count);
  }

  String display() {
    return images == 0
        ? words
        : Records.join(List.of(words, (Records.IMAGE + " ").repeat(images).strip()));
  }

  /** The forms of one message differ in how they join its parts. */
  boolean sameAs(Speech other) {
    return words.equals(other.words) || squeezed(words).equals(squeezed(other.words));
  }

  private static Speech of(JsonNode content, BiPredicate<Integer, String> wanted) {
    List<String> texts = new ArrayList<>(1);
    int images = 0;
    int index = 0;
    for (JsonNode part : content.isArray() ? content : List.of(content)) {
      String text = part.isTextual() ? part.textValue() : text(part, "text");
      if (text(part, "type").endsWith("image")) {
        images++;
      } else if (wanted.test(index, text)) {
        texts.add(text);
      }
      index++;
    }
    return new Speech(Records.join(texts), images);
  }

  /** The editor extension puts the open files before the request. */
  private Speech request() {
    int heading = words.startsWith(EDITOR_CONTEXT) ? words.indexOf(REQUEST) : -1;
    return heading < 0
        ? this
        : new Speech(words.substring(heading + REQUEST.length()).strip(), images);
  }

  private static boolean startsWith(String text, Pattern start) {
    return start.matcher(text.stripLeading()).lookingAt();
  }

  private static String squeezed(String text) {
    return text.replace("\n", "").replace(" ", "");
  }
}
