package dev.sidechat.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;

/**
 * Estimates the heap that binding JSON to records takes at its peak, in a pass that builds nothing.
 * Size alone does not tell: countless tiny values take thirty times their text.
 */
public final class JsonCost {
  /** A string or a record, and its place in the lists that lead to a session. */
  private static final int VALUE_BYTES = 112;

  /** A factory remembers field names, so only a text too short for a huge one may share it. */
  private static final int SHARES_NAMES_BELOW = 2048;

  private long values;
  private long longestText;
  private long bytes;

  /** A parser that leaves nothing of {@code json} behind in {@code factory}. */
  public static JsonParser parser(JsonFactory factory, byte[] json, int from, int to)
      throws IOException {
    JsonFactory own =
        to - from < SHARES_NAMES_BELOW ? factory : factory.copy().setCodec(factory.getCodec());
    return own.createParser(json, from, to - from);
  }

  /** Skips the parser's current value, and adds it to the estimate. */
  public void skip(JsonParser parser) throws IOException {
    long start = parser.currentTokenLocation().getByteOffset();
    long previous = start;
    int depth = 0;
    for (JsonToken token = parser.currentToken(); token != null; token = parser.nextToken()) {
      long at = parser.currentTokenLocation().getByteOffset();
      longestText = Math.max(longestText, at - previous);
      previous = at;
      values += token.isScalarValue() || token.isStructStart() ? 1 : 0;
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (depth == 0) {
        break;
      }
    }
    bytes += previous - start;
  }

  /** Any text may need two bytes a character, and the longest is held thrice while it is built. */
  public long heapBytes() {
    return 2 * bytes + 4 * longestText + VALUE_BYTES * values;
  }
}
