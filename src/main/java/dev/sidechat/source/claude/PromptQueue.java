package dev.sidechat.source.claude;

import static dev.sidechat.source.file.Records.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import dev.sidechat.source.file.Records;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Prompts typed while the agent was busy. Each usually gets a record of its own once the agent
 * takes it, but one that joins the running turn may be written nowhere else.
 */
final class PromptQueue {
  private static final int MOST_WAITING = 64;

  /** Has an entry for all that is queued, with no text unless it is the user's. */
  private final Deque<Message> waiting = new ArrayDeque<>();

  private final Deque<Message> absorbed = new ArrayDeque<>();
  private List<Message> lastAbsorbed = List.of();
  private boolean dequeued;

  void apply(JsonNode operation, String id) {
    String typed = UserText.typed(operation.path("content"));
    switch (text(operation, "operation")) {
      case "enqueue" -> add(waiting, Message.of(id, Role.USER, typed, Records.time(operation)));
      case "dequeue" -> {
        waiting.poll();
        dequeued = true;
      }
      case "remove" -> {
        Message removed = operation.has("content") ? remove(waiting, typed) : waiting.poll();
        if (removed != null && text(operation, "reason").equals("absorbed_mid_turn")) {
          add(absorbed, removed);
        }
      }
      case "popAll" -> waiting.clear();
      default -> {}
    }
  }

  /** A prompt that started a turn has its own record. */
  void started(String prompt) {
    remove(waiting, prompt);
    if (!dequeued) {
      // It went straight to the agent, so whatever still waits was lost with an earlier process.
      waiting.clear();
    }
    dequeued = false;
    lastAbsorbed = List.of();
  }

  /** A prompt that joined a turn has its own record. Returns whether it is yet to be added. */
  boolean joined(String prompt) {
    return remove(absorbed, prompt) != null
        || remove(waiting, prompt) != null
        || remove(lastAbsorbed, prompt) == null;
  }

  /** The prompts that joined the turn without a record, to be added before the agent goes on. */
  List<Message> takeAbsorbed() {
    if (absorbed.isEmpty()) {
      return List.of();
    }
    lastAbsorbed = new ArrayList<>(absorbed);
    absorbed.clear();
    return typed(lastAbsorbed.stream());
  }

  /** What the user has typed and the agent has not acted on. */
  List<Message> pending() {
    return typed(Stream.concat(absorbed.stream(), waiting.stream()));
  }

  long heapBytes() {
    return (waiting.isEmpty() && absorbed.isEmpty())
        ? 0
        : pending().stream().mapToLong(prompt -> 2L * prompt.text().length()).sum();
  }

  private static void add(Deque<Message> prompts, Message prompt) {
    if (prompts.size() == MOST_WAITING) {
      prompts.remove();
    }
    prompts.add(prompt);
  }

  private static List<Message> typed(Stream<Message> entries) {
    return entries.filter(entry -> !entry.text().isBlank()).toList();
  }

  private static @Nullable Message remove(Collection<Message> prompts, String text) {
    for (Iterator<Message> each = prompts.iterator(); each.hasNext(); ) {
      Message prompt = each.next();
      if (prompt.text().strip().equals(text.strip())) {
        each.remove();
        return prompt;
      }
    }
    return null;
  }
}
