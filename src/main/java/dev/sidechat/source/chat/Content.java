package dev.sidechat.source.chat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.sidechat.session.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message's {@code content}: a string, or an array of blocks. */
@JsonDeserialize(using = Content.Reader.class)
record Content(List<Block> blocks) {
  record Block(
      String type,
      @Nullable String text,
      @Nullable String refusal,
      @Nullable String id,
      @Nullable String name,
      @Nullable Verbatim input,
      @JsonProperty("tool_use_id") @Nullable String toolUseId,
      @JsonProperty("is_error") @Nullable Boolean isError,
      @Nullable Content content) {
    Block {
      Failure.required(type, "A content block's type");
    }

    /** What a reader sees of it: its text, a marker for an attachment, or nothing. */
    @Nullable String visibleText() {
      return switch (type) {
        case "image", "image_url", "input_image" -> "[image]";
        case "document", "file", "input_file" -> "[file]";
        case "input_audio" -> "[audio]";
        case "refusal" -> refusal;
        case "thinking", "redacted_thinking", "reasoning" -> null;
        default -> text;
      };
    }
  }

  String text() {
    List<String> texts = blocks.stream().map(Block::visibleText).filter(Objects::nonNull).toList();
    return texts.size() == 1 ? texts.get(0) : String.join("\n", texts);
  }

  static final class Reader extends JsonDeserializer<Content> {
    @Override
    public Content deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      if (!parser.isExpectedStartArrayToken()) {
        return new Content(List.of(block(parser, context)));
      }
      List<Block> blocks = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        blocks.add(block(parser, context));
      }
      return new Content(blocks);
    }

    /** OpenAI's shape has a null content where the model said nothing. */
    @Override
    public Content getNullValue(DeserializationContext context) {
      return new Content(List.of());
    }

    @Override
    public @Nullable Content getAbsentValue(DeserializationContext context) {
      return null;
    }

    private static Block block(JsonParser parser, DeserializationContext context)
        throws IOException {
      return parser.hasToken(JsonToken.VALUE_STRING)
          ? new Block("text", parser.getText(), null, null, null, null, null, null, null)
          : context.readValue(parser, Block.class);
    }
  }
}
