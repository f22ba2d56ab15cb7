package dev.sidechat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.cli.tui.SessionLabels;
import dev.sidechat.command.NoteAction;
import dev.sidechat.notes.Notes;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionInfo;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sidechat note}: {@code /note} for a session that is beyond doubt. */
@Command(
    name = "note",
    preprocessor = FreeText.class,
    description = {
      "Leave a note for the agent's later requests, or manage the notes.",
      "With several sessions active in this folder, it asks which."
    })
final class NoteCommand implements Callable<Integer> {
  private static final Pattern MEANT_AS_REMOVAL =
      Pattern.compile("remove[\\s\\d#,-]*", Pattern.CASE_INSENSITIVE);

  @Mixin private LinkOptions linking;
  @Mixin private StandardInput input;

  @Option(
      names = {"-s", "--session"},
      paramLabel = "SESSION",
      description = "A key, or a unique part of an id or title.")
  private @Nullable String session;

  @Option(names = "--json", description = "Print the outcome as JSON.")
  private boolean json;

  @Parameters(
      paramLabel = "TEXT",
      description = "The note, which may be piped in instead; or list, remove N or clear.")
  private List<String> words = List.of();

  /** {@code note} is the one that was added, and {@code notes} those that were listed. */
  private record Outcome(
      String sessionKey,
      String reply,
      @Nullable JsonNode note,
      @Nullable JsonNode notes,
      @Nullable String hint) {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    boolean piped = words.isEmpty() || words.equals(List.of("-"));
    String text = (piped ? input.read(Notes.MAX_NOTE_BYTES) : String.join(" ", words)).strip();
    if (text.isEmpty() && !words.isEmpty()) {
      throw Failure.invalid("The note is blank.");
    }
    NoteAction action =
        piped && !text.isEmpty() ? new NoteAction(NoteAction.Kind.ADD, 0) : typed(text);
    Link link = linking.open();
    SessionFinder finder = new SessionFinder(link::call);
    SessionInfo chosen = session == null ? choose(finder.candidatesHere()) : finder.named(session);
    String key = chosen.sessionKey().toString();
    Output.tell(
        SessionFinder.isUnread(chosen)
            ? "Nothing is known of " + key + " just now; its notes wait under that key."
            : "Notes of " + SessionLabels.describe(chosen) + ".");

    Outcome outcome =
        switch (action.kind()) {
          case ADD -> add(link, key, text);
          case USAGE, LIST -> list(link, key);
          case REMOVE -> remove(link, key, action.position());
          case CLEAR -> new Outcome(key, run(link, key, "clear"), null, null, null);
        };
    if (json) {
      Output.json(outcome);
    } else {
      Output.line(outcome.reply());
    }
    AnswerOptions.ifGiven(outcome.hint(), Output::tell);
    return 0;
  }

  private static NoteAction typed(String text) {
    NoteAction action = NoteAction.parse(text);
    if (action.kind() == NoteAction.Kind.ADD && MEANT_AS_REMOVAL.matcher(text).matches()) {
      throw Failure.invalid(
          "remove takes one number, as in `sidechat note remove 2`. See `sidechat note list`.");
    }
    return action;
  }

  private static Outcome add(Link link, String key, String text) {
    JsonNode added = link.call("notes.add", Map.of("sessionKey", key, "text", text)).join();
    return new Outcome(
        key, added.path("ack").asText(), added.get("note"), null, added.path("hint").textValue());
  }

  /** The worded list ends with the hint while a note is pending, and that belongs on stderr. */
  private static Outcome list(Link link, String key) {
    JsonNode listed = link.call("notes.list", Map.of("sessionKey", key)).join();
    String hint = listed.path("hint").textValue();
    String reply = run(link, key, "list");
    boolean hinted = hint != null && reply.endsWith(hint);
    String lines = hinted ? reply.substring(0, reply.lastIndexOf(hint)).strip() : reply;
    return new Outcome(key, lines, null, listed.get("notes"), hinted ? hint : null);
  }

  private static Outcome remove(Link link, String key, int position) {
    if (!link.call("notes.list", Map.of("sessionKey", key))
        .join()
        .path("notes")
        .has(position - 1)) {
      throw Failure.invalid("There is no note with that number. See `sidechat note list`.");
    }
    return new Outcome(key, run(link, key, "remove " + position), null, null, null);
  }

  private static String run(Link link, String key, String arguments) {
    Map<String, String> params = Map.of("sessionKey", key, "line", "/note " + arguments);
    return link.call("commands.run", params).join().path("reply").asText();
  }

  private static SessionInfo choose(List<SessionInfo> candidates) throws IOException {
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    String offer = SessionFinder.offer(candidates);
    if (!StandardInput.isTerminal()) {
      throw Failure.invalid(
          "Several sessions work here, so nothing was done. Name one with --session:" + offer);
    }
    Output.tell("Several sessions work here:" + offer);
    List<String> numbers =
        IntStream.rangeClosed(1, Math.min(candidates.size(), SessionFinder.MOST_OFFERED))
            .mapToObj(Integer::toString)
            .toList();
    BufferedReader keyboard = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    while (true) {
      System.err.print("Which one? [1-" + numbers.size() + ", or Enter for none] ");
      String typed = requireNonNullElse(keyboard.readLine(), "").strip();
      if (typed.isEmpty()) {
        throw Failure.invalid("No session was chosen, so nothing was done.");
      }
      if (numbers.contains(typed)) {
        return candidates.get(numbers.indexOf(typed));
      }
    }
  }
}
