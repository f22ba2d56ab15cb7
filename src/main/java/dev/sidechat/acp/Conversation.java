package dev.sidechat.acp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sidechat.notes.NoteBlock;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.SessionKey;
import dev.sidechat.text.Lines;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One ACP session. It starts with a pushed key, since Claude Code and Codex write no transcript
 * before the first prompt, and moves to the agent's own key, notes and all, if one appears. The
 * server is not told of it while that is open, because the move deletes the pushed session along
 * with its threads. It belongs to the desk.
 */
final class Conversation {
  private static final Duration SYNC_DELAY = Duration.ofMillis(200);
  private static final Pattern PLAIN_ID = Pattern.compile("[\\w-]{1,200}");
  private static final Set<String> ANSWERS =
      Set.of("agent_message_chunk", "agent_thought_chunk", "tool_call", "plan");

  /** How long after its first answer an agent may take to write its transcript. */
  private static final Duration TRANSCRIPT_PATIENCE = Duration.ofSeconds(1);

  /** The pushed form, while there is one. */
  private record Pushed(Recording recording, Mirror mirror) {}

  private final Services services;
  private final String sessionId;
  private @Nullable String workspace;
  private final SessionKey firstKey;
  private SessionKey key;
  private @Nullable Pushed pushed;
  private @Nullable String title;
  private final Deque<Turn> turns = new ArrayDeque<>();
  private final AgentCommands agentCommands = new AgentCommands();
  private boolean blank;
  private boolean answered;
  private boolean transcriptLikely = true;
  private boolean shown;
  private boolean syncDue;
  private boolean hasCommands;
  private boolean closed;

  Conversation(Services services, String sessionId) {
    this.services = services;
    this.sessionId = sessionId;
    this.firstKey = pushedKey();
    this.key = firstKey;
    Recording recording = new Recording(services.clock());
    this.pushed =
        new Pushed(
            recording, new Mirror(services.desk(), services.uplink(), recording, this::page));
    claim();
    changed();
  }

  String sessionId() {
    return sessionId;
  }

  void worksIn(String folder) {
    workspace = folder;
  }

  /** The agent is about to send the whole history again. */
  void awaitReplay() {
    if (pushed != null) {
      pushed.mirror().startOver();
    }
  }

  boolean inTurn() {
    return !turns.isEmpty();
  }

  /** The key that the session has now. */
  SessionKey key() {
    Pushed former = pushed;
    SessionKey own = former == null ? key : services.transcripts().find(sessionId);
    // Also after the move, as a page that still shows the pushed session can add a note to it.
    if (own != null && services.notes().move(firstKey, own).succeeded() && former != null) {
      var unused = former.mirror().withdraw(key);
      release();
      key = own;
      pushed = null;
      claim();
    }
    return key;
  }

  /** As {@link #sync}, for a question that cannot wait until the key is settled. */
  CompletableFuture<Void> show() {
    shown = true;
    return sync();
  }

  /** Ends once the server can see the session as it is now, if it is to be shown yet. */
  CompletableFuture<Void> sync() {
    if (transcriptLikely) {
      key();
    }
    return pushed == null || !shown
        ? CompletableFuture.completedFuture(null)
        : pushed.mirror().sync();
  }

  /** An agent that numbers its sessions gives a new one the id of an old one, and not its notes. */
  void startsAfresh() {
    blank = true;
    if (pushed != null) {
      services.notes().clear(key);
    }
  }

  /** Begins a turn, and puts the notes before its prompt. */
  Turn beginTurn(ArrayNode prompt) {
    String text = Content.text(prompt);
    key();
    blank = false;
    if (pushed != null) {
      pushed.recording().prompt(text);
      title = title == null && !text.isBlank() ? Lines.first(text, 80) : title;
      changed();
    }
    // An agent takes its own command only from the very start of a prompt.
    Turn turn = agentCommands.isOne(text) ? new Turn(false, Set.of()) : withNotes(prompt);
    turns.add(turn);
    return turn;
  }

  private Turn withNotes(ArrayNode prompt) {
    Set<String> pending = services.receipts().pending(key);
    // A transcript shows that the agent keeps what it was told, and a hook may be telling it too.
    String block =
        services
            .notes()
            .deliver(key, /* onlyNew= */ pushed == null)
            .onFailure(cause -> Desk.warn(Failure.of(cause).getMessage()))
            .otherwise("")
            .result();
    if (block.isEmpty()) {
      return new Turn(false, Set.of());
    }
    prompt.insert(0, Frames.textBlock(block + "\n\n"));
    return new Turn(true, pending);
  }

  void endTurn(Turn turn, JsonNode response) {
    turns.remove(turn);
    key();
    if (turn.wasKept(response)) {
      awaitTranscript();
    } else if (!turn.newNotes.isEmpty()) {
      services.receipts().revoke(key, note -> turn.newNotes.contains(note.id()));
    }
    if (pushed != null) {
      pushed.recording().endTurn();
      changed();
    }
  }

  Verdict update(JsonNode update) {
    String kind = update.path("sessionUpdate").asText();
    if (kind.equals("available_commands_update")
        && update.get("availableCommands") instanceof ArrayNode commands) {
      hasCommands = true;
      agentCommands.listed(commands);
      Frames.addCommands(commands, services.btw());
      return Verdict.AMENDED;
    }
    if (kind.equals("user_message_chunk") && NoteBlock.is(update.at("/content/text").asText())) {
      return Verdict.WITHHELD;
    }
    if (kind.equals("session_info_update") && update.path("title").isTextual()) {
      title = Lines.first(update.path("title").asText(), 200);
    }
    if (inTurn() && isCompaction(kind, update) && !services.collectors().hasHook(key())) {
      services.receipts().revoke(key(), note -> true);
    }
    if (ANSWERS.contains(kind)) {
      // A prompt that is sent during a turn waits for it, so the answer is to the oldest.
      turns.stream().findFirst().ifPresent(Turn::agentAnswers);
      awaitTranscript();
    }
    if (pushed != null) {
      pushed.recording().update(update);
      changed();
    }
    return Verdict.UNTOUCHED;
  }

  /** Gives the editor our commands if the agent has listed none to add them to. */
  void offerCommands() {
    if (!hasCommands) {
      hasCommands = true;
      services.editor().insert(Frames.commands(sessionId, services.btw()));
    }
  }

  CompletableFuture<Void> close() {
    closed = true;
    turns.clear();
    shown |= answered;
    CompletableFuture<Void> last = blank && pushed != null ? pushed.mirror().withdraw(key) : sync();
    release();
    return last;
  }

  private void awaitTranscript() {
    if (!answered) {
      answered = true;
      blank = false;
      services.desk().after(TRANSCRIPT_PATIENCE, this::settle);
    }
  }

  private void settle() {
    if (!closed) {
      var unused = show();
      transcriptLikely = false;
    }
  }

  /** An editor that does not know {@code compaction_update} is shown a tool call instead. */
  private static boolean isCompaction(String kind, JsonNode update) {
    return kind.equals("compaction_update")
        || (kind.equals("tool_call")
            && Set.of("think", "other").contains(update.path("kind").asText("other"))
            && update.path("title").asText().toLowerCase(Locale.ROOT).contains("compact"));
  }

  private SessionKey pushedKey() {
    String name =
        PLAIN_ID.matcher(sessionId).matches()
            ? sessionId
            : UUID.nameUUIDFromBytes(sessionId.getBytes(UTF_8)).toString();
    SessionKey usual = new SessionKey("push", "acp-" + name);
    return services.collectors().isClaimed(usual)
        ? new SessionKey("push", usual.id() + "-" + ProcessHandle.current().pid())
        : usual;
  }

  private Mirror.Page page(List<Message> messages) {
    return new Mirror.Page(key, messages, title, inTurn(), workspace);
  }

  private void changed() {
    if (!syncDue) {
      syncDue = true;
      services
          .desk()
          .after(
              SYNC_DELAY,
              () -> {
                syncDue = false;
                var unused = sync();
              });
    }
  }

  private void claim() {
    try {
      services.collectors().claim(key);
    } catch (IOException e) {
      Desk.warn("Cannot write to the state folder: " + e);
    }
  }

  private void release() {
    try {
      services.collectors().release(key);
    } catch (IOException e) {
      // A claim lapses when its process ends.
    }
  }
}
