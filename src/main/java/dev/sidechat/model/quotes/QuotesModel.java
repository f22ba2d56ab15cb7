package dev.sidechat.model.quotes;

import dev.sidechat.context.Briefing;
import dev.sidechat.context.Inquiry;
import dev.sidechat.context.Quotations;
import dev.sidechat.context.Quote;
import dev.sidechat.context.status.Landmarks.Mark;
import dev.sidechat.context.status.StatusReport;
import dev.sidechat.model.Model;
import dev.sidechat.model.ModelRequest;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.session.Session;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers from the session's status and its best matches. Nothing leaves the machine. */
public final class QuotesModel implements Model {
  private static final int MAX_QUOTES = 3;
  private static final Map<Topic, Mark> MARKS =
      Map.of(Topic.ERROR, Mark.ERROR, Topic.FILES, Mark.EDIT, Topic.PLAN, Mark.PLAN);
  private static final String NOTICE = "\n\nQuoted from the session; no model was asked.";

  @Override
  public Future<Reply> answer(ModelRequest request, Progress progress) {
    Briefing briefing = request.briefing();
    return briefing
        .status()
        .compose(status -> briefing.quote(session -> answer(request.inquiry(), status, session)))
        .map(
            answer -> {
              briefing.quoted(answer);
              progress.text(answer + NOTICE);
              return new Reply(null, null, false);
            });
  }

  @Override
  public String label(Session session) {
    return "quotes";
  }

  @Override
  public String describe() {
    return "quotes from the session, with no model and no credential";
  }

  private static String answer(Inquiry inquiry, StatusReport status, Quotations session) {
    if (status.total() == 0) {
      return status.summary();
    }
    Wording wording = new Wording(status, session);
    List<Topic> topics = inquiry.selection() == null ? Topic.allOf(inquiry.question()) : List.of();
    if (!topics.isEmpty() && topics.stream().allMatch(topic -> isKnown(topic, status, session))) {
      return wording.of(topics);
    }
    List<Topic> touched =
        Stream.of(Topic.ERROR, Topic.FILES, Topic.PLAN)
            .filter(topic -> topic.isMentionedIn(inquiry.question()))
            .toList();
    Set<Mark> favoured = touched.stream().map(MARKS::get).collect(Collectors.toSet());
    List<Quote> quotes = session.matching(inquiry, favoured, MAX_QUOTES);
    // Any source code has words such as "error" or "done", so a file that was read says little.
    if (topics.isEmpty()
        && !quotes.isEmpty()
        && inquiry.selection() == null
        && quotes.stream().allMatch(Quote::ofFile)) {
      topics =
          Stream.of(Topic.ERROR, Topic.FILES, Topic.PLAN, Topic.ACTIVITY)
              .filter(
                  topic ->
                      topic.isMentionedIn(inquiry.question()) && isKnown(topic, status, session))
              .limit(1)
              .toList();
    }
    if (!quotes.isEmpty()) {
      return (topics.isEmpty() ? "" : wording.of(topics) + "\n\nThese passages may tell more.\n\n")
          + Wording.quotes(quotes);
    }
    if (!topics.isEmpty()) {
      return wording.of(
          topics.equals(List.of(Topic.PLAN)) ? List.of(Topic.PLAN, Topic.ACTIVITY) : topics);
    }
    List<Topic> known = touched.stream().filter(topic -> isKnown(topic, status, session)).toList();
    return "Nothing in the session matches the question. This is where it stands.\n\n"
        + wording.of(known.isEmpty() ? List.of(Topic.SUMMARY) : known);
  }

  /** A host may flag no errors and name no edits. Then the words of the session may still tell. */
  private static boolean isKnown(Topic topic, StatusReport status, Quotations session) {
    return switch (topic) {
      case TESTS -> !session.lastTestRun().isEmpty();
      case ERROR -> status.lastError() != null;
      case FILES -> !status.files().isEmpty();
      case PLAN -> status.plan() != null;
      default -> true;
    };
  }
}
