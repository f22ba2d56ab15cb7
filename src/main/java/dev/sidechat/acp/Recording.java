package dev.sidechat.acp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.text.Json;
import dev.sidechat.text.Lines;
import dev.sidechat.text.Utf8;
import java.time.InstantSource;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A session's updates as messages, for an agent that leaves no transcript that sidechat reads. */
final class Recording {
  static final int MAX_MESSAGE_CHARS = 512 * 1024;
  private static final long MAX_CHARS = 16L * 1024 * 1024;

  /** A call can be updated after its end, so it is let go only when this many have followed. */
  private static final int MAX_OPEN_CALLS = 256;

  private static final int ENTRY_OVERHEAD_CHARS = 200;

  private final InstantSource clock;
  private final Map<String, Entry> entries = new LinkedHashMap<>();
  private final Set<Entry> changed = new LinkedHashSet<>();
  private final Map<String, ToolCall> openCalls = new LinkedHashMap<>();
  private @Nullable Entry streaming;
  private String streamingId = "";
  private long count;
  private long chars;

  Recording(InstantSource clock) {
    this.clock = clock;
  }

  void prompt(String text) {
    append(add("m" + ++count, Role.USER), text);
  }

  void endTurn() {
    streaming = null;
    openCalls.clear();
  }

  void clear() {
    endTurn();
    entries.clear();
    changed.clear();
    count = 0;
    chars = 0;
  }

  void update(JsonNode update) {
    switch (update.path("sessionUpdate").asText()) {
      case "user_message_chunk" -> chunk(Role.USER, update);
      case "agent_message_chunk" -> chunk(Role.ASSISTANT, update);
      case "tool_call", "tool_call_update" -> tool(update);
      case "plan" -> append(add("m" + ++count, Role.ASSISTANT), plan(update.path("entries")));
      default -> {}
    }
  }

  /** All the messages, or those that are new or changed since the last call. */
  List<Message> take(boolean all) {
    List<Message> messages =
        (all ? entries.values() : changed).stream().map(Entry::message).toList();
    changed.clear();
    return messages;
  }

  private void chunk(Role role, JsonNode update) {
    String messageId = update.path("messageId").asText("");
    Entry entry = streaming;
    if (entry == null || entry.role != role || !messageId.equals(streamingId)) {
      entry = add("m" + ++count, role);
    }
    streaming = entry;
    streamingId = messageId;
    append(entry, Content.ofBlock(update.path("content")));
  }

  private void tool(JsonNode update) {
    String callId = update.path("toolCallId").asText();
    ToolCall call = openCalls.computeIfAbsent(callId, unused -> new ToolCall("t" + ++count));
    if (openCalls.size() > MAX_OPEN_CALLS) {
      openCalls.remove(openCalls.keySet().iterator().next());
    }
    call.merge(update);
    replace(call, call.id, Role.TOOL_CALL, call.input());
    String status = call.fields.path("status").asText();
    if (status.equals("completed") || status.equals("failed")) {
      replace(call, call.id + "r", Role.TOOL_RESULT, call.output()).failed =
          status.equals("failed");
    }
  }

  private Entry replace(ToolCall call, String id, Role role, String text) {
    Entry entry = entries.containsKey(id) ? entries.get(id) : add(id, role);
    entry.tool = call.name();
    entry.callId = call.id;
    chars -= entry.text.length();
    entry.text.setLength(0);
    append(entry, text);
    return entry;
  }

  private static String plan(JsonNode steps) {
    return steps
        .valueStream()
        .map(step -> "\n- [" + step.path("status").asText() + "] " + step.path("content").asText())
        .collect(joining("", "Plan:", ""));
  }

  private Entry add(String id, Role role) {
    Entry entry = new Entry(id, role, clock.millis());
    entries.put(id, entry);
    chars += ENTRY_OVERHEAD_CHARS;
    streaming = null;
    return entry;
  }

  private void append(Entry entry, String text) {
    int end = Math.min(text.length(), MAX_MESSAGE_CHARS - entry.text.length());
    end -= Utf8.splitsPair(text, end) ? 1 : 0;
    entry.text.append(text, 0, end);
    chars += end;
    changed.add(entry);
    if (chars > MAX_CHARS) {
      forgetOldest();
    }
  }

  /** The first message, which is the task, stays. The server keeps what it was already sent. */
  private void forgetOldest() {
    Iterator<Entry> oldest = entries.values().iterator();
    oldest.next();
    while (chars > MAX_CHARS) {
      Entry entry = oldest.next();
      oldest.remove();
      changed.remove(entry);
      chars -= ENTRY_OVERHEAD_CHARS + entry.text.length();
    }
  }

  private static final class Entry {
    final String id;
    final Role role;
    final long ts;
    final StringBuilder text = new StringBuilder();
    @Nullable String tool;
    @Nullable String callId;
    boolean failed;

    Entry(String id, Role role, long ts) {
      this.id = id;
      this.role = role;
      this.ts = ts;
    }

    Message message() {
      return new Message(id, role, text.toString(), tool, callId, failed, ts);
    }
  }

  /** An update carries only the fields that changed. */
  private static final class ToolCall {
    final String id;
    final ObjectNode fields = Json.MAPPER.createObjectNode();

    ToolCall(String id) {
      this.id = id;
    }

    void merge(JsonNode update) {
      update.forEachEntry(
          (name, value) -> {
            if (!value.isNull()) {
              fields.set(name, value);
            }
          });
    }

    String name() {
      return Lines.first(fields.path("name").asText(fields.path("kind").asText("tool")), 80);
    }

    /** A JSON object, as other sources give, with the title that the editor shows. */
    String input() {
      ObjectNode input = Json.MAPPER.createObjectNode().put("title", fields.path("title").asText());
      if (fields.get("rawInput") instanceof ObjectNode raw) {
        input.setAll(raw);
      } else if (fields.has("rawInput")) {
        input.set("input", fields.get("rawInput"));
      }
      return input.toString();
    }

    String output() {
      String shown = Content.ofTool(fields.path("content"));
      JsonNode raw = fields.path("rawOutput");
      return !shown.isEmpty() ? shown : raw.isContainerNode() ? raw.toString() : raw.asText();
    }
  }
}
