package dev.sidechat.source.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One pass over JSON Lines. Blocks start small, since most reads are a few new lines, and grow to a
 * size whose lines are worth parsing on all cores.
 */
public final class JsonLines {
  private static final int FIRST_BLOCK = 16 << 10;
  private static final int SLICE = 128 << 10;
  private static final int LAST_BLOCK = 1 << 20;

  /** A record's tree grows with its tokens, to many times the size of its text. */
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxTokenCount(1_000_000)
                  .build())
          .build();

  /** {@code record} is null for a blank line. */
  private record Line(@Nullable JsonNode record, int end) {}

  private final Projection fields;
  private final int lineAllowance;
  private byte[] block = new byte[FIRST_BLOCK];
  private int filled;

  /** The start of the block's first line, if that outgrew the blocks before. */
  private @Nullable LongLine longLine;

  JsonLines(Projection fields, int lineAllowance) {
    this.fields = fields;
    this.lineAllowance = lineAllowance;
  }

  /** Passes on a file's records for as long as {@code sink} returns true. */
  public static void read(Stamp file, Projection fields, Predicate<JsonNode> sink)
      throws IOException {
    try (InputStream in = file.open(0)) {
      new JsonLines(fields, ReadLimits.LEAST_LINE).read(in, Long.MAX_VALUE, sink);
    }
  }

  /** A file's first record, or a missing node. */
  public static JsonNode first(Stamp file, Projection fields) throws IOException {
    List<JsonNode> found = new ArrayList<>(1);
    read(file, fields, record -> !(record.isObject() && found.add(record)));
    return found.isEmpty() ? MissingNode.getInstance() : found.get(0);
  }

  /**
   * Passes on each record, and a missing node for each damaged line, for as long as {@code sink}
   * returns true. A last line that may be half written is left for a later pass.
   *
   * @return how many bytes are done with, at most {@code limit}
   */
  long read(InputStream in, long limit, Predicate<JsonNode> sink) throws IOException {
    long blockStart = 0;
    long done = 0;
    while (fill(in, limit - blockStart - filled)) {
      int whole = filled;
      while (whole > 0 && !isBreak(block[whole - 1])) {
        whole--;
      }
      for (List<Line> slice : parseSlices(whole)) {
        for (Line line : slice) {
          done = blockStart + line.end();
          if (line.record() != null && !sink.test(line.record())) {
            return done;
          }
        }
      }
      blockStart += discard(whole);
    }
    LongLine gathered = longLine;
    JsonNode last = parse(0, filled);
    if (last != null
        && (last.isObject()
            || !(gathered == null
                ? isHalfWritten(block, filled)
                : isHalfWritten(gathered.bytes(), gathered.size())))) {
      boolean unusedAtTheEnd = sink.test(last);
    }
    return last != null && last.isObject() ? blockStart + filled : done;
  }

  /** Whether the bytes are the sound start of an object that has not ended. */
  private static boolean isHalfWritten(byte[] bytes, int length) throws IOException {
    try (JsonParser parser = PARSERS.createNonBlockingByteArrayParser()) {
      ((ByteArrayFeeder) parser.getNonBlockingInputFeeder()).feedInput(bytes, 0, length);
      JsonToken token = parser.nextToken();
      boolean isObject = token == JsonToken.START_OBJECT;
      while (isObject && token != JsonToken.NOT_AVAILABLE && !parser.getParsingContext().inRoot()) {
        token = parser.nextToken();
      }
      return isObject && token == JsonToken.NOT_AVAILABLE;
    } catch (JsonProcessingException damaged) {
      return false;
    }
  }

  /** JSON has neither inside a string, so files with any kind of line end read alike. */
  private static boolean isBreak(byte next) {
    return next == '\n' || next == '\r';
  }

  private boolean fill(InputStream in, long remaining) throws IOException {
    int read = in.readNBytes(block, filled, (int) Math.min(block.length - filled, remaining));
    filled += read;
    return read > 0;
  }

  private List<List<Line>> parseSlices(int end) {
    int count = (end + SLICE - 1) / SLICE;
    IntStream slices = IntStream.range(0, count);
    return (count > 1 ? slices.parallel() : slices)
        .mapToObj(
            i -> parseSlice(i == 0 ? 0 : lineEnd(i * SLICE, end), lineEnd((i + 1) * SLICE, end)))
        .toList();
  }

  /** One parser reads a run of sound lines. What stops it is parsed alone, to cost only itself. */
  private List<Line> parseSlice(int from, int to) {
    List<Line> lines = new ArrayList<>();
    for (int start = from; start < to; ) {
      if (start > 0 || longLine == null) {
        start = parseSoundLines(start, to, lines);
      }
      if (start < to) {
        int end = lineEnd(start, to);
        lines.add(new Line(parse(start, end), end));
        start = end;
      }
    }
    return lines;
  }

  /** Adds lines for as long as each is exactly one object, and returns where it stopped. */
  private int parseSoundLines(int from, int to, List<Line> lines) {
    int done = from;
    try (JsonParser parser = PARSERS.createParser(block, from, to - from)) {
      for (int row = 1; done < to && block[done] == '{'; row++) {
        parser.nextToken();
        JsonNode record = fields.read(parser);
        JsonLocation after = parser.currentLocation();
        int end = from + (int) after.getByteOffset();
        if (after.getLineNr() != row || end <= done || !isBreak(block[end])) {
          break;
        }
        done = lineEnd(end, to);
        lines.add(new Line(record, done));
      }
      return done;
    } catch (IOException damaged) {
      return done;
    }
  }

  /** The offset after the first line break from {@code from} on, or {@code to}. */
  private int lineEnd(int from, int to) {
    for (int i = from; i < to; i++) {
      if (isBreak(block[i])) {
        return block[i] == '\r' && i + 1 < to && block[i + 1] == '\n' ? i + 2 : i + 1;
      }
    }
    return to;
  }

  /** Makes room by dropping the lines that are done, and returns how many bytes went. */
  private int discard(int done) {
    int dropped = done;
    if (done == 0 && filled == LAST_BLOCK) {
      if (longLine == null) {
        longLine = new LongLine(lineAllowance);
      }
      longLine.append(block, filled);
      dropped = filled;
    }
    byte[] next = filled == block.length && filled < LAST_BLOCK ? new byte[filled * 2] : block;
    filled -= dropped;
    System.arraycopy(block, dropped, next, 0, filled);
    block = next;
    return dropped;
  }

  private @Nullable JsonNode parse(int from, int to) {
    LongLine line = from == 0 ? longLine : null;
    if (line == null) {
      return parse(block, from, to);
    }
    longLine = null;
    line.append(block, to);
    return parse(line.bytes(), 0, line.size());
  }

  /** Null for a blank line. */
  private @Nullable JsonNode parse(byte[] bytes, int from, int to) {
    try (JsonParser parser = PARSERS.createParser(bytes, from, to - from)) {
      if (!(parser instanceof UTF8StreamJsonParser)) {
        // Lines of UTF-16 are not where we split them, and would be misread.
        return MissingNode.getInstance();
      }
      if (parser.nextToken() == null) {
        return null;
      }
      JsonNode record = fields.read(parser);
      return record.isObject() && parser.nextToken() == null ? record : MissingNode.getInstance();
    } catch (IOException damaged) {
      return MissingNode.getInstance();
    }
  }
}
