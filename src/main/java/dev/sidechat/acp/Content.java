package dev.sidechat.acp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.context.Selection;
import dev.sidechat.model.Image;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** ACP's content blocks as plain text and as the parts of a question. */
final class Content {
  private Content() {}

  /**
   * An editor splits what was typed around each file that it mentions. Two texts with nothing
   * between them are separate pieces.
   */
  static String text(JsonNode blocks) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < blocks.size(); i++) {
      boolean parted = isTyped(blocks.path(i - 1)) && isTyped(blocks.get(i));
      text.append(parted ? "\n" : "").append(ofBlock(blocks.get(i)));
    }
    return text.toString();
  }

  /** The start of {@link #text}, where an editor may name files before what was typed. */
  static String preamble(JsonNode blocks) {
    return blocks
        .valueStream()
        .takeWhile(block -> !isTyped(block))
        .map(Content::ofBlock)
        .collect(joining());
  }

  /** The addresses in the {@link #preamble}, as words. */
  static String leadingFiles(JsonNode blocks) {
    return blocks
        .valueStream()
        .takeWhile(block -> !isTyped(block))
        .map(Content::ofBlock)
        .filter(address -> !address.isBlank())
        .collect(joining(" "));
  }

  /** Whether any block holds more than {@link #text} shows of it. */
  static boolean embedsContent(JsonNode blocks) {
    return blocks.valueStream().anyMatch(block -> block.has("resource") || block.has("data"));
  }

  private static boolean isTyped(JsonNode block) {
    return block.path("type").asText().equals("text") && !ofBlock(block).isBlank();
  }

  static String ofBlock(JsonNode block) {
    return switch (block.path("type").asText()) {
      case "text" -> block.path("text").asText();
      case "resource_link" -> block.path("uri").asText();
      case "resource" -> block.at("/resource/uri").asText();
      default -> "";
    };
  }

  /** The text of the attached files and selections; null if there is none. */
  static @Nullable Selection selection(JsonNode blocks) {
    String text =
        blocks
            .valueStream()
            .map(block -> block.at("/resource/text").asText())
            .filter(attached -> !attached.isBlank())
            .collect(joining("\n\n"));
    return text.isEmpty() ? null : new Selection(text, null);
  }

  static List<Image> images(JsonNode blocks) {
    return blocks
        .valueStream()
        .filter(block -> block.path("type").asText().equals("image"))
        .map(block -> new Image(block.path("mimeType").asText(), block.path("data").asText()))
        .toList();
  }

  /** What a tool call shows as its outcome. */
  static String ofTool(JsonNode content) {
    return content.valueStream().map(Content::ofToolItem).collect(joining("\n")).stripTrailing();
  }

  private static String ofToolItem(JsonNode item) {
    if (!item.path("type").asText().equals("diff")) {
      return ofBlock(item.path("content"));
    }
    return item.path("path").asText()
        + prefixed("\n-", item.path("oldText"))
        + prefixed("\n+", item.path("newText"));
  }

  private static String prefixed(String prefix, JsonNode text) {
    return text.asText("").lines().map(line -> prefix + line).collect(joining());
  }
}
