package dev.sidechat.jsonrpc;

import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.io.StringReader;

/**
 * A well-formed JSON value within a message, not yet bound. Binding straight to a type keeps memory
 * near the size of the result, where a tree can take thirty times the size of the text.
 */
public final class RawJson {
  static final RawJson EMPTY_OBJECT = new RawJson("{}", 0, 2);

  private static final int COPY_BELOW = 32 * 1024;

  private final String source;
  private final int start;
  private final int end;

  RawJson(String source, int start, int end) {
    this.source = source;
    this.start = start;
    this.end = end;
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
    try {
      if (length() < COPY_BELOW) {
        return Json.MAPPER.readValue(toString(), type);
      }
      // Only a container or a string is this long, and those end by themselves.
      StringReader reader = new StringReader(source);
      reader.skip(start);
      return Json.MAPPER.readValue(reader, type);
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
    return source.charAt(start);
  }

  @Override
  public String toString() {
    return source.substring(start, end);
  }
}
