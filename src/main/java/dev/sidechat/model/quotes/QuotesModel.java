package dev.sidechat.model.quotes;

import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.context.Briefing;
import dev.sidechat.context.Inquiry;
import dev.sidechat.context.Quote;
import dev.sidechat.context.status.StatusReport;
import dev.sidechat.model.Model;
import dev.sidechat.model.ModelRequest;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.session.Session;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers from the session's status and its best matches. Nothing leaves the machine. */
public final class QuotesModel implements Model {
  private static final int MAX_QUOTES = 3;
  private static final String NOTICE = "\n\nQuoted from the session; no model was asked.";

  @Override
  public Future<Reply> answer(ModelRequest request, Progress progress) {
    Briefing briefing = request.briefing();
    return briefing
        .status()
        .compose(status -> answer(briefing, request.inquiry(), status))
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

  private static Future<String> answer(Briefing briefing, Inquiry inquiry, StatusReport status) {
    if (status.total() == 0) {
      return succeededFuture(status.summary());
    }
    List<Topic> topics = inquiry.selection() == null ? Topic.allOf(inquiry.question()) : List.of();
    if (!topics.isEmpty() && topics.stream().allMatch(topic -> isKnown(topic, status))) {
      return succeededFuture(wording(topics, status));
    }
    return briefing.quotes(MAX_QUOTES).map(quotes -> fromSearch(quotes, topics, inquiry, status));
  }

  /** A host may flag no errors and name no edits. Then the words of the session may still tell. */
  private static boolean isKnown(Topic topic, StatusReport status) {
    return switch (topic) {
      case ERROR -> status.lastError() != null;
      case FILES -> !status.files().isEmpty();
      case PLAN -> status.plan() != null;
      default -> true;
    };
  }

  private static String fromSearch(
      List<Quote> quotes, List<Topic> topics, Inquiry inquiry, StatusReport status) {
    if (!topics.isEmpty()) {
      return wording(topics, status)
          + (quotes.isEmpty() ? "" : "\n\nThese passages may tell more.\n\n" + Wording.of(quotes));
    }
    List<Topic> touched =
        Stream.of(Topic.ERROR, Topic.FILES, Topic.PLAN)
            .filter(topic -> topic.isMentionedIn(inquiry.question()) && isKnown(topic, status))
            .toList();
    if (quotes.isEmpty()) {
      return "Nothing in the session matches the question. This is where it stands.\n\n"
          + wording(touched.isEmpty() ? List.of(Topic.SUMMARY) : touched, status);
    }
    return Wording.of(quotes) + (touched.isEmpty() ? "" : "\n\n" + wording(touched, status));
  }

  private static String wording(List<Topic> topics, StatusReport status) {
    return topics.stream()
        .map(topic -> Wording.of(topic, status))
        .collect(Collectors.joining("\n\n"));
  }
}
