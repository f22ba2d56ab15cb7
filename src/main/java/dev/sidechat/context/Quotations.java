package dev.sidechat.context;

import dev.sidechat.context.Excerpt.Part;
import dev.sidechat.context.search.Hit;
import dev.sidechat.context.search.Index;
import dev.sidechat.context.search.Passages;
import dev.sidechat.context.search.Query;
import dev.sidechat.context.status.Landmarks;
import dev.sidechat.context.status.Landmarks.Mark;
import dev.sidechat.context.status.ToolInput;
import dev.sidechat.session.Message;
import dev.sidechat.session.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses a few lines of the session, for a person to read rather than a model. */
public final class Quotations {
  private static final int CANDIDATES = 64;
  private static final int LINES = 4;
  private static final int MAX_CALLS_READ = 200;

  private static final Pattern TEST_RUN =
      Pattern.compile(
          "\\b(?:pytest|unittest|jest|vitest|mocha|rspec|phpunit|tox|ctest|nextest)\\b(?![./-])"
              + "|\\b(?:npm|pnpm|yarn|bun|deno|node|cargo|go|mvn|gradlew?|make|mix|dotnet|swift|playwright)"
              + " [^\\n|;&]{0,80}?\\b(?:test|verify|check)\\b");

  /** As much as the longest passage. */
  private static final int SHORT_MESSAGE = 720;

  /** So that a match at the end of a passage has the lines that follow it. */
  private static final int BEYOND = 120;

  private final Dossier dossier;
  private final Landmarks landmarks;
  private final Index index;

  Quotations(Dossier dossier, Index index) {
    this.dossier = dossier;
    this.landmarks = dossier.landmarks();
    this.index = index;
  }

  /**
   * The best matches, best first, and one of a message. Earlier questions count only if this one
   * matches nothing.
   *
   * @param favoured the kinds of message that the question is about
   */
  public List<Quote> matching(Inquiry inquiry, Set<Mark> favoured, int limit) {
    List<Quote> quotes = matching(Queries.withoutThread(inquiry), favoured, limit);
    return quotes.isEmpty() && !inquiry.thread().isEmpty()
        ? matching(Queries.of(inquiry), favoured, limit)
        : quotes;
  }

  public @Nullable Quote lastReply() {
    int reply = landmarks.last(Mark.REPLY);
    return reply < 0 ? null : start(reply);
  }

  /** The latest shell command and the end of its output, if there is one. */
  public List<Quote> lastCommand() {
    return withOutput(lastCall(command -> true));
  }

  /** As {@link #lastCommand}, of those that run tests. */
  public List<Quote> lastTestRun() {
    return withOutput(lastCall(TEST_RUN.asPredicate()));
  }

  /** The end of what a failed command, or the tests, printed when last run, if that went well. */
  public @Nullable Quote rerun(int error) {
    int failed = landmarks.callOf(error);
    String command = failed < 0 ? null : ToolInput.command(dossier.transcript().get(failed));
    if (command == null) {
      return null;
    }
    int call =
        lastCall(TEST_RUN.matcher(command).find() ? TEST_RUN.asPredicate() : command::equals);
    int result = call > failed ? landmarks.resultOf(call) : -1;
    return result < 0 || landmarks.is(Mark.ERROR, result) ? null : end(result);
  }

  private int lastCall(Predicate<String> runs) {
    int call = landmarks.last(Mark.CALL);
    for (int read = 0; call >= 0 && read < MAX_CALLS_READ; read++) {
      String command = ToolInput.command(dossier.transcript().get(call));
      if (command != null && runs.test(command)) {
        return call;
      }
      call = landmarks.previous(Mark.CALL, call);
    }
    return -1;
  }

  private List<Quote> withOutput(int call) {
    if (call < 0) {
      return List.of();
    }
    int result = landmarks.resultOf(call);
    return result < 0 ? List.of(start(call)) : List.of(start(call), end(result));
  }

  /** The starts of up to {@code limit} requests, in order and from the whole session. */
  public List<Quote> requests(int limit) {
    List<Integer> requests = Outline.requests(landmarks, 0, dossier.transcript().size());
    int count = Math.min(limit, requests.size());
    List<Quote> quotes = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      quotes.add(start(requests.get(i * (requests.size() - 1) / Math.max(1, count - 1))));
    }
    return quotes;
  }

  private List<Quote> matching(Query query, Set<Mark> favoured, int limit) {
    List<Hit> hits =
        index.search(dossier.passages(), query, CANDIDATES).stream()
            .filter(hit -> hit.own() > 0)
            .sorted(Comparator.comparingDouble(hit -> -worth(hit, favoured)))
            .toList();
    List<Quote> quotes = new ArrayList<>();
    Set<Integer> messages = new HashSet<>();
    Set<String> texts = new HashSet<>();
    for (Hit hit : hits) {
      if (quotes.size() >= limit || worth(hit, favoured) < worth(hits.get(0), favoured) / 2) {
        break;
      }
      Quote quote = quote(hit.message(), hit.start(), hit.end(), lines -> bestLine(lines, query));
      if (messages.add(hit.message()) && texts.add(quote.text())) {
        quotes.add(quote);
        int outcome = quotes.size() == 1 ? outcomeOf(hit.message()) : -1;
        if (outcome >= 0 && messages.add(outcome)) {
          quotes.add(quote.role() == Role.USER ? start(outcome) : end(outcome));
        }
      }
    }
    return quotes;
  }

  /** A request or a command that matches is only the question again. What came of it answers. */
  private int outcomeOf(int message) {
    if (landmarks.is(Mark.REQUEST, message)) {
      return landmarks.lastReplyTo(message);
    }
    return landmarks.is(Mark.EDIT, message) ? -1 : landmarks.resultOf(message);
  }

  /** A quote stands alone, so its neighbours count for little. */
  private double worth(Hit hit, Set<Mark> favoured) {
    boolean wanted = favoured.stream().anyMatch(mark -> landmarks.is(mark, hit.message()));
    return (hit.own() + hit.score() / 4) * (wanted ? 1.75 : 1);
  }

  private Quote start(int message) {
    return quote(message, 0, SHORT_MESSAGE, lines -> 0);
  }

  private Quote end(int message) {
    int length = dossier.transcript().get(message).text().length();
    return quote(message, length - SHORT_MESSAGE, length, lines -> lines.size() - 1);
  }

  private static int bestLine(List<String> lines, Query query) {
    int best = 0;
    for (int line = 1; line < lines.size(); line++) {
      best = query.weightIn(lines.get(line)) > query.weightIn(lines.get(best)) ? line : best;
    }
    return best;
  }

  /** The lines around the one that {@code focus} picks from a stretch of the message. */
  private Quote quote(int at, int start, int end, ToIntFunction<List<String>> focus) {
    Message message = dossier.transcript().get(at);
    int length = message.text().length();
    Part part =
        length <= SHORT_MESSAGE
            ? new Part(0, length)
            : Part.around(message.text(), start, end + BEYOND);
    String passage = dossier.redactor(at).slice(part.start(), part.end());
    List<String> lines =
        (message.role() == Role.TOOL_CALL ? readable(message, passage) : passage).lines().toList();
    int best = focus.applyAsInt(lines);
    // A short message is quoted whole, since it may be a list under the line that matches.
    boolean whole = part.length() == length && lines.size() <= 4 * LINES;
    int from = whole ? 0 : Math.max(0, Math.min(best - 1, lines.size() - LINES));
    int to = whole ? lines.size() : Math.min(lines.size(), from + LINES);
    String opening = from > 0 || part.start() > 0 ? "…" : "";
    String ending = to < lines.size() || part.end() < length ? "…" : "";
    String text = opening + String.join("\n", lines.subList(from, to)).strip() + ending;
    return new Quote(at + 1, message.role(), message.tool(), text, Passages.isFile(message));
  }

  /** A part of a JSON input cannot be parsed, but it can have its line breaks back. */
  private static String readable(Message call, String passage) {
    String readable =
        ToolInput.readable(
            new Message(call.id(), call.role(), passage, call.tool(), null, false, null));
    return readable.equals(passage) && call.text().startsWith("{")
        ? passage.replace("\\n", "\n")
        : readable;
  }
}
