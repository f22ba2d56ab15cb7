package dev.sidechat.jsonrpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.sidechat.text.Json;
import dev.sidechat.text.JsonCost;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The members of one message, found in a single pass that builds nothing from their values. */
final class Frame {
  static final int MAX_DEPTH = 64;
  private static final int MAX_BATCH = Peer.MAX_BATCH;

  /** Of the strings that this pass builds, which are ids and method names. */
  private static final int MAX_STRING_LENGTH = 1 << 20;

  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(MAX_STRING_LENGTH)
                  .build())
          .build();

  /** What a text held: one message, or a batch of them. */
  record Received(List<Frame> frames, boolean batch) {}

  @Nullable String version;
  @Nullable String method;
  boolean hasMethod;
  @Nullable RawJson id;
  @Nullable RawJson params;
  @Nullable RawJson result;
  @Nullable RawJson error;

  /** Throws {@link RpcError} when the text as a whole must be refused. */
  static Received parse(byte[] given) {
    // A body saved by a Windows editor starts with a byte order mark.
    int mark = BYTE_ORDER_MARK.length;
    byte[] text =
        Arrays.mismatch(given, BYTE_ORDER_MARK) == mark
            ? Arrays.copyOfRange(given, mark, given.length)
            : given;
    List<Frame> frames = new ArrayList<>();
    boolean batch;
    try (JsonParser parser = JsonCost.parser(FACTORY, text, 0, text.length)) {
      if (parser.nextToken() == null) {
        throw new RpcError(RpcError.PARSE_ERROR, "The message is empty.");
      }
      batch = parser.isExpectedStartArrayToken();
      if (batch) {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          Frame frame = read(parser, text);
          if (frames.size() <= MAX_BATCH) {
            frames.add(frame);
          }
        }
      } else {
        frames.add(read(parser, text));
      }
      if (parser.nextToken() != null) {
        throw new RpcError(
            RpcError.PARSE_ERROR, "Text follows the JSON value. Send one a message.");
      }
    } catch (StreamConstraintsException e) {
      throw new RpcError(
          RpcError.PARSE_ERROR,
          "The JSON nests deeper than "
              + MAX_DEPTH
              + " levels, or has an overlong name, id or number.");
    } catch (IOException e) {
      throw new RpcError(
          RpcError.PARSE_ERROR, "The message is not JSON in UTF-8" + Json.where(e) + ".");
    }
    if (frames.isEmpty() || frames.size() > MAX_BATCH) {
      throw new RpcError(RpcError.INVALID_REQUEST, "A batch holds 1 to " + MAX_BATCH + " calls.");
    }
    return new Received(frames, batch);
  }

  private static Frame read(JsonParser parser, byte[] text) throws IOException {
    Frame frame = new Frame();
    if (!parser.isExpectedStartObjectToken()) {
      parser.skipChildren();
      return frame;
    }
    for (String name; (name = parser.nextFieldName()) != null; ) {
      boolean isString = parser.nextToken() == JsonToken.VALUE_STRING;
      switch (name) {
        case "jsonrpc" -> frame.version = isString ? parser.getText() : "";
        case "method" -> {
          frame.hasMethod = true;
          frame.method = isString ? parser.getText() : null;
        }
        case "id" -> frame.id = slice(parser, text);
        case "params" -> frame.params = slice(parser, text);
        case "result" -> frame.result = slice(parser, text);
        case "error" -> frame.error = slice(parser, text);
        default -> {}
      }
      parser.skipChildren();
    }
    return frame;
  }

  private static RawJson slice(JsonParser parser, byte[] text) throws IOException {
    int start = (int) parser.currentTokenLocation().getByteOffset();
    if (parser.currentToken().isScalarValue() && !parser.hasToken(JsonToken.VALUE_STRING)) {
      return new RawJson(text, start, start + parser.getTextLength(), 0);
    }
    JsonCost cost = new JsonCost();
    cost.skip(parser);
    parser.finishToken();
    return new RawJson(
        text, start, (int) parser.currentLocation().getByteOffset(), cost.heapBytes());
  }

  /** The params, costed with the id, which is held for as long as the call runs. */
  RawJson paramsOrEmpty() {
    // Some client libraries send an empty array for no params.
    RawJson given =
        params == null || (params.length() == 2 && params.first() == '[')
            ? RawJson.EMPTY_OBJECT
            : params;
    return id == null ? given : given.costlierBy(2L * id.length());
  }

  boolean isReply() {
    return !hasMethod && id != null && (result != null || error != null);
  }

  boolean hasValidId() {
    return id == null || "{[tf".indexOf(id.first()) < 0;
  }

  /** The id as it was written, so that a reply echoes it exactly. */
  String idText() {
    return id != null && hasValidId() ? id.toString() : "null";
  }
}
