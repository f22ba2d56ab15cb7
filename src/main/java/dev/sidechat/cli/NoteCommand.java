package dev.sidechat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.cli.tui.SessionLabels;
import dev.sidechat.notes.Notes;
import dev.sidechat.session.Failure;
import dev.sidechat.session.SessionInfo;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sidechat note}: {@code /note} for a session that is beyond doubt. */
@Command(
    name = "note",
    description = {
      "Leave a note for the agent's later requests, or manage the notes.",
      "With several sessions active in this folder, it asks which."
    })
final class NoteCommand implements Callable<Integer> {
  @Mixin private LinkOptions linking;
  @Mixin private StandardInput input;

  @Option(
      names = {"-s", "--session"},
      paramLabel = "SESSION",
      description = "A key, or a unique part of an id or title.")
  private @Nullable String session;

  @Option(names = "--json", description = "Print {sessionKey, reply, notes, hint} as JSON.")
  private boolean json;

  @Parameters(
      paramLabel = "TEXT",
      description = "The note, or - to read it from standard input; or list, remove N or clear.")
  private List<String> words = List.of();

  private record Outcome(String sessionKey, String reply, JsonNode notes, @Nullable String hint) {}

  @Override
  public Integer call() throws IOException, InterruptedException {
    String text = text();
    Link link = linking.open();
    SessionFinder finder = new SessionFinder(link::call);
    SessionInfo chosen = session == null ? choose(finder.candidatesHere()) : finder.named(session);
    Output.tell(
        chosen.equals(SessionInfo.of(chosen.sessionKey()))
            ? "Nothing is known of "
                + chosen.sessionKey()
                + " just now; its notes wait under that key."
            : "Notes of " + SessionLabels.describe(chosen) + ".");

    Outcome outcome = run(link, chosen.sessionKey().toString(), text);
    if (json) {
      Output.json(outcome);
    } else {
      Output.line(outcome.reply());
    }
    AnswerOptions.ifGiven(outcome.hint(), Output::tell);
    return 0;
  }

  private String text() throws InterruptedException {
    if (words.isEmpty()) {
      return "list";
    }
    String text =
        words.equals(List.of("-")) ? input.read(Notes.MAX_NOTE_BYTES) : String.join(" ", words);
    if (text.isBlank()) {
      throw Failure.invalid("The note is blank.");
    }
    return text;
  }

  private static Outcome run(Link link, String sessionKey, String text) {
    String reply =
        link.call("commands.run", Map.of("sessionKey", sessionKey, "line", "/note " + text))
            .join()
            .path("reply")
            .asText();
    if (reply.startsWith("There is no note")) {
      throw Failure.invalid("There is no note with that number. See `sidechat note list`.");
    }
    JsonNode now = link.call("notes.list", Map.of("sessionKey", sessionKey)).join();
    String ending = "\n\n" + now.path("hint").asText();
    return reply.endsWith(ending)
        ? new Outcome(
            sessionKey,
            reply.substring(0, reply.length() - ending.length()),
            now.path("notes"),
            ending.strip())
        : new Outcome(sessionKey, reply, now.path("notes"), null);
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
