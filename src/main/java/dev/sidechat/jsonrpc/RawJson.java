package dev.sidechat.jsonrpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import dev.sidechat.text.Json;
import dev.sidechat.text.JsonCost;
import java.io.IOException;

/**
 * A well-formed JSON value within a message, not yet bound. Binding straight to a type keeps memory
 * near the size of the result, where a tree can take thirty times the size of the text.
 */
public final class RawJson {
  static final RawJson EMPTY_OBJECT = new RawJson("{}".getBytes(UTF_8), 0, 2, 0);

  private final byte[] source;
  private final int start;
  private final int end;
  private final long heapBytes;

  RawJson(byte[] source, int start, int end, long heapBytes) {
    this.source = source;
    this.start = start;
    this.end = end;
    this.heapBytes = heapBytes;
  }

  /** About the most heap that binding it takes. */
  public long heapBytes() {
    return heapBytes;
  }

  RawJson costlierBy(long bytes) {
    return new RawJson(source, start, end, heapBytes + bytes);
  }

  public int length() {
    return end - start;
  }

  /**
   * Binds the value. What a constructor of {@code type} throws is passed on as it is.
   *
   * @throws RpcError invalid params, naming the field that does not fit
   */
  public <T> T as(Class<T> type) {
    try (JsonParser parser = JsonCost.parser(Json.MAPPER.getFactory(), source, start, end)) {
      return Json.MAPPER.readValue(parser, type);
    } catch (JsonMappingException e) {
      if (e instanceof ValueInstantiationException
          && e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw new RpcError(RpcError.INVALID_PARAMS, Json.describe(e, "params") + ".");
    } catch (IOException e) {
      throw new RpcError(RpcError.INVALID_PARAMS, "params holds a value that is out of range.");
    }
  }

  public JsonNode tree() {
    return as(JsonNode.class);
  }

  char first() {
    return (char) source[start];
  }

  @Override
  public String toString() {
    return new String(source, start, length(), UTF_8);
  }
}
