package dev.sidechat.context.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.context.redact.Redactor;
import dev.sidechat.context.status.Landmarks.Mark;
import dev.sidechat.session.Message;
import dev.sidechat.session.Transcript;
import dev.sidechat.text.Lines;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The agent's to-do list.
 *
 * @param message the index of the call that last changed it
 */
public record Plan(int message, List<Item> items) {
  private static final int MAX_ITEMS = 100;
  private static final int MAX_CHARACTERS = 200;
  private static final List<String> WHOLE_LIST_TOOLS =
      List.of("todowrite", "updateplan", "writetodos", "updatetodos", "updatetodolist");
  private static final List<String> LIST_FIELDS = List.of("todos", "plan", "items", "steps");
  private static final List<String> TEXT_FIELDS =
      List.of("content", "step", "subject", "text", "title", "description");
  private static final Pattern TASK_NUMBER = Pattern.compile("#(\\d+)");

  public enum State {
    PENDING,
    IN_PROGRESS,
    COMPLETED;

    @JsonValue
    public String wireName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** One step; its text is one redacted line. */
  public record Item(String text, State status) {}

  public long completed() {
    return items.stream().filter(item -> item.status() == State.COMPLETED).count();
  }

  static boolean isChangedBy(Message call) {
    String name = ToolInput.name(call);
    return name.equals("taskcreate") || name.equals("taskupdate") || writesWholeList(name);
  }

  /** Replays the calls from the last one that wrote the whole list. */
  static @Nullable Plan of(Landmarks landmarks) {
    Transcript transcript = landmarks.transcript();
    Deque<Integer> calls = new ArrayDeque<>();
    for (int at = landmarks.last(Mark.PLAN); at >= 0; at = landmarks.previous(Mark.PLAN, at)) {
      if (landmarks.is(Mark.CALL, at) && !landmarks.is(Mark.FAILED, at)) {
        calls.push(at);
        if (writesWholeList(ToolInput.name(transcript.get(at)))) {
          break;
        }
      }
    }
    Map<String, Item> items = new LinkedHashMap<>();
    int created = 0;
    for (int call : calls) {
      JsonNode input = ToolInput.parse(transcript.get(call));
      switch (ToolInput.name(transcript.get(call))) {
        case "taskcreate" -> put(items, taskId(landmarks, call, ++created), input);
        case "taskupdate" -> update(items, input);
        default -> putAll(items, input);
      }
    }
    List<Item> all = List.copyOf(items.values());
    return all.isEmpty()
        ? null
        : new Plan(calls.getLast(), all.subList(Math.max(0, all.size() - MAX_ITEMS), all.size()));
  }

  private static boolean writesWholeList(String name) {
    return WHOLE_LIST_TOOLS.contains(name);
  }

  /** The result tells which number a new task got. */
  private static String taskId(Landmarks landmarks, int call, int ordinal) {
    int result = landmarks.resultOf(call);
    Matcher number =
        TASK_NUMBER.matcher(result < 0 ? "" : landmarks.transcript().get(result).text());
    return number.find() ? number.group(1) : String.valueOf(ordinal);
  }

  private static void putAll(Map<String, Item> items, JsonNode input) {
    for (String field : LIST_FIELDS) {
      for (JsonNode step : input.path(field)) {
        put(items, "step " + items.size(), step);
      }
    }
  }

  private static void put(Map<String, Item> items, String id, JsonNode step) {
    String text = step.isTextual() ? step.asText() : ToolInput.firstOf(step, TEXT_FIELDS);
    State state = stateOf(step, State.PENDING);
    if (text != null && state != null) {
      items.put(id, new Item(line(text), state));
    }
  }

  private static void update(Map<String, Item> items, JsonNode change) {
    String id = requireNonNullElse(ToolInput.firstOf(change, List.of("taskId", "id")), "");
    Item old = items.get(id);
    State state = old == null ? null : stateOf(change, old.status());
    if (old == null || state == null) {
      items.remove(id);
    } else {
      items.put(id, new Item(line(change.path("subject").asText(old.text())), state));
    }
  }

  /** Null for a step that was dropped. */
  private static @Nullable State stateOf(JsonNode step, State otherwise) {
    return switch (step.path("status").asText().toLowerCase(Locale.ROOT)) {
      case "pending" -> State.PENDING;
      case "in_progress", "in-progress", "inprogress" -> State.IN_PROGRESS;
      case "completed", "done" -> State.COMPLETED;
      case "deleted", "cancelled" -> null;
      default -> otherwise;
    };
  }

  private static String line(String text) {
    return Lines.first(Redactor.redact(text), MAX_CHARACTERS);
  }
}
