package dev.sidechat.model.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.langchain4j.http.client.sse.ServerSentEvent;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits bytes into server-sent events. LangChain4j's own parser drops the {@code error:} line by
 * which older llama.cpp tells of a failure, and the {@code [DONE]} after it then passes for
 * success.
 */
final class EventParser implements ServerSentEventParser.Incremental {
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final StringBuilder data = new StringBuilder();
  private @Nullable String name;

  @Override
  public List<ServerSentEvent> feed(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    List<ServerSentEvent> events = new ArrayList<>();
    int start = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '\n') {
        line.write(bytes, start, i - start);
        endLine(events);
        start = i + 1;
      }
    }
    line.write(bytes, start, bytes.length - start);
    return events;
  }

  @Override
  public List<ServerSentEvent> flush() {
    List<ServerSentEvent> events = new ArrayList<>();
    endLine(events);
    endEvent(events);
    return events;
  }

  private void endLine(List<ServerSentEvent> events) {
    String text = line.toString(UTF_8);
    line.reset();
    int end = text.length() - (text.endsWith("\r") ? 1 : 0);
    if (end == 0) {
      endEvent(events);
    } else if (text.startsWith("data:")) {
      int start = text.startsWith("data: ") ? "data: ".length() : "data:".length();
      data.append(data.isEmpty() ? "" : "\n").append(text.substring(start, end));
    } else if (text.startsWith("event:")) {
      name = text.substring("event:".length()).strip();
    } else if (text.startsWith("error:")) {
      events.add(new ServerSentEvent("error", text.substring("error:".length()).strip()));
    }
  }

  private void endEvent(List<ServerSentEvent> events) {
    if (!data.isEmpty()) {
      events.add(new ServerSentEvent(name, data.toString()));
    }
    name = null;
    data.setLength(0);
  }
}
