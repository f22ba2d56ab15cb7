package dev.sidechat.channel;

import static java.util.Objects.requireNonNullElse;

import dev.sidechat.answer.Exchange;
import dev.sidechat.command.Commands;
import dev.sidechat.context.Citation;
import dev.sidechat.context.Citations;
import dev.sidechat.context.redact.Redactor;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.Transcript;
import dev.sidechat.text.Ages;
import dev.sidechat.text.Lines;
import dev.sidechat.text.Utf8;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words of a reply. Whatever comes from a session or a model is redacted on its way out. */
final class Wording {
  private static final String FOOTER =
      "The agent did not see this; /note would have kept it for the agent.";

  /** A Markdown link would hide where it leads. */
  private static final Pattern MASKED_LINK = Pattern.compile("](?=\\(\\s*<?\\w+://)");

  private static final int EXCERPT_CHARACTERS = 80;

  /** Far more than an excerpt, so that a credential is whole when it is redacted. */
  private static final int EXCERPT_SOURCE_BYTES = 16 * 1024;

  private final UnaryOperator<String> literal;
  private final InstantSource clock;

  Wording(UnaryOperator<String> literal, InstantSource clock) {
    this.literal = literal;
    this.clock = clock;
  }

  String answer(Exchange exchange, Session session) {
    List<Citation> cited =
        exchange.sources().stream()
            .filter(each -> session.transcript().indexOfId(each.messageId()) >= 0)
            .toList();
    String body = withFootnotes(Redactor.redact(exchange.answer()).strip(), cited);
    List<String> paragraphs = new ArrayList<>();
    paragraphs.add("Side answer · " + title(session.info()));
    paragraphs.add(MASKED_LINK.matcher(body).replaceAll("] "));
    if (Objects.equals(exchange.truncated(), true)) {
      paragraphs.add(Commands.CUT_SHORT);
    }
    if (!cited.isEmpty()) {
      paragraphs.add(footnotes(cited, session.transcript()));
    }
    paragraphs.add(FOOTER);
    return String.join("\n\n", paragraphs);
  }

  /** Names the session, so that no one leaves a note for the wrong agent unawares. */
  String notes(SessionInfo info, String reply) {
    return "Notes · " + title(info) + "\n\n" + text(reply);
  }

  String failure(Failure failure) {
    return switch (failure.reason()) {
      case SESSION_NOT_FOUND ->
          "That session does not exist any more. Send /sessions, then /use N to choose another.";
      case CANCELLED -> "The question was stopped before it was answered. Ask again.";
      case INVALID_PARAMS, LIMIT_EXCEEDED -> text(failure.getMessage());
      default -> "That did not work. " + text(failure.getMessage());
    };
  }

  String session(SessionInfo info) {
    String running = Objects.equals(info.running(), true) ? ", running" : "";
    return title(info) + " (" + info.sessionKey().source() + running + age(info.updatedAt()) + ")";
  }

  String title(SessionInfo info) {
    String title = info.title();
    return excerpt(title == null || title.isBlank() ? info.sessionKey().toString() : title);
  }

  String text(String text) {
    return literal.apply(Redactor.redact(text));
  }

  /** A position in the session means nothing where the session cannot be opened. */
  private static String withFootnotes(String answer, List<Citation> cited) {
    List<Integer> refs = cited.stream().map(Citation::ref).toList();
    return Citations.replace(
        answer, ref -> refs.contains(ref) ? "[" + (refs.indexOf(ref) + 1) + "]" : "");
  }

  private String footnotes(List<Citation> cited, Transcript transcript) {
    List<String> lines = new ArrayList<>();
    for (Citation citation : cited) {
      Message message = transcript.get(transcript.indexOfId(citation.messageId()));
      lines.add(
          "["
              + (lines.size() + 1)
              + "] "
              + author(message)
              + age(message.ts())
              + ": “"
              + excerpt(message.text())
              + "”");
    }
    return String.join("\n", lines);
  }

  private String author(Message message) {
    String tool = excerpt(requireNonNullElse(message.tool(), "Tool"));
    return switch (message.role()) {
      case USER -> "User";
      case ASSISTANT -> "Agent";
      case SUMMARY -> "Summary";
      case TOOL_CALL -> tool + " call";
      case TOOL_RESULT -> tool + (message.isError() ? " error" : " result");
    };
  }

  private String excerpt(String text) {
    String whole = Redactor.redact(Utf8.head(text, EXCERPT_SOURCE_BYTES)).strip();
    String line = Lines.first(whole, EXCERPT_CHARACTERS);
    return literal.apply(line) + (line.length() < whole.length() ? "…" : "");
  }

  private String age(@Nullable Long time) {
    return time == null ? "" : ", " + Ages.ago(Duration.ofMillis(clock.millis() - time));
  }
}
