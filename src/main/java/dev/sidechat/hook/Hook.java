package dev.sidechat.hook;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sidechat.command.BtwMode;
import dev.sidechat.command.Command;
import dev.sidechat.command.NoteCommands;
import dev.sidechat.notes.NoteFiles;
import dev.sidechat.notes.Notes;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionKey;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Answers one event of an agent. It works on the notes files directly and loads neither Vert.x's
 * runtime nor Jackson's mapper, because the agent waits for it.
 */
public final class Hook {
  static final String PROMPT = "UserPromptSubmit";
  static final String TOOL_DONE = "PostToolUse";
  static final String TOOL_FAILED = "PostToolUseFailure";
  static final String SESSION_START = "SessionStart";
  static final String AFTER_COMPACTION = "compact";

  /** Codex's terminal refuses a slash command that it does not know before any hook sees it. */
  private static final Pattern CODEX_NOTE = Pattern.compile("\\s*+note:", Pattern.CASE_INSENSITIVE);

  private final Notes notes;
  private final BtwMode btw;

  public Hook(Path stateDir, InstantSource clock, BtwMode btw) {
    this.notes = new Notes(new NoteFiles(stateDir), clock, key -> null);
    this.btw = btw;
  }

  /**
   * Gives the JSON to print, or nothing.
   *
   * @param known null to tell the agent from its event
   */
  public String answer(InputStream input, @Nullable Agent known) throws IOException {
    HookEvent event = HookEvent.read(input);
    if (!event.isMainAgents()) {
      return "";
    }
    Agent agent = requireNonNullElse(known, event.sender());
    SessionKey key = agent.key(event.sessionId());
    return switch (event.name()) {
      case PROMPT -> {
        Command command = Command.parse(asSlashCommand(event.prompt(), agent), btw);
        yield command.kind() == Command.Kind.NOTE
            ? swallow(key, command, agent)
            : deliver(key, event, /* onlyNew= */ true);
      }
      case TOOL_DONE, TOOL_FAILED -> deliver(key, event, /* onlyNew= */ true);
      case SESSION_START -> deliver(key, event, !event.source().equals(AFTER_COMPACTION));
      default -> "";
    };
  }

  private static String asSlashCommand(String prompt, Agent agent) {
    Matcher note = CODEX_NOTE.matcher(prompt);
    return agent == Agent.CODEX && note.lookingAt()
        ? "/note " + prompt.substring(note.end())
        : prompt;
  }

  private String swallow(SessionKey key, Command command, Agent agent) {
    Future<String> reply = new NoteCommands(notes).run(key, command);
    String reason = reply.succeeded() ? reply.result() : Failure.of(reply.cause()).getMessage();
    if (agent == Agent.CODEX) {
      reason = reason.replace("Usage: /note", "Usage: note:").replace("See /note", "See note:");
    }
    // Claude Code repeats a blocked prompt, which is worth having only if the note was not kept.
    boolean quiet = agent == Agent.CLAUDE && reply.succeeded();
    return "{\"decision\":\"block\",\"reason\":"
        + quoted(reason)
        + (quiet ? "," + specific(PROMPT, "\"suppressOriginalPrompt\":true") : "")
        + "}";
  }

  private String deliver(SessionKey key, HookEvent event, boolean onlyNew) {
    Future<String> block = notes.deliver(key, onlyNew);
    if (block.failed()) {
      throw Failure.of(block.cause());
    }
    return block.result().isEmpty()
        ? ""
        : "{" + specific(event.name(), "\"additionalContext\":" + quoted(block.result())) + "}";
  }

  private static String specific(String event, String member) {
    return "\"hookSpecificOutput\":{\"hookEventName\":" + quoted(event) + "," + member + "}";
  }

  private static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
