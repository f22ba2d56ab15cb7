package dev.sidechat.model.quotes;

import dev.sidechat.context.Quotations;
import dev.sidechat.context.Quote;
import dev.sidechat.context.Quoting;
import dev.sidechat.context.status.Activity;
import dev.sidechat.context.status.Plan;
import dev.sidechat.context.status.StatusReport;
import dev.sidechat.context.status.StatusReport.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a status and quotes as Markdown, in which the session's own text stays plain text. */
final class Wording {
  private static final int MAX_FILES = 10;
  private static final int MAX_REQUESTS = 12;
  private static final Pattern BACKTICKS = Pattern.compile("`+");

  private final StatusReport status;
  private final Quotations session;

  Wording(StatusReport status, Quotations session) {
    this.status = status;
    this.session = session;
  }

  String of(List<Topic> topics) {
    return topics.stream().map(this::of).collect(Collectors.joining("\n\n"));
  }

  private String of(Topic topic) {
    return switch (topic) {
      case TESTS -> run("test run", session.lastTestRun());
      case ERROR -> error();
      case FILES -> files(status.files());
      case PLAN -> status.plan() == null ? "The agent keeps no to-do list." : plan(status.plan());
      case TASK -> entry("The first request", status.task(), "The session holds no request.");
      case REQUEST ->
          entry("The latest request", status.request(), "The session holds no request.");
      case REPLY -> {
        Quote reply = session.lastReply();
        yield reply == null
            ? "The agent has said nothing yet."
            : block("The agent's last words", reply.ref(), reply.text());
      }
      case COMMAND -> run("command", session.lastCommand());
      case SUMMARY -> summary();
      case ACTIVITY -> activity();
    };
  }

  static String quotes(List<Quote> quotes) {
    return quotes.stream()
        .map(quote -> block(speaker(quote), quote.ref(), quote.text()))
        .collect(Collectors.joining("\n\n"));
  }

  private static String speaker(Quote quote) {
    String tool = quote.tool() == null ? "a tool" : code(Activity.line(quote.tool()));
    return switch (quote.role()) {
      case USER -> "The user";
      case ASSISTANT -> "The agent";
      case SUMMARY -> "The agent's summary";
      case TOOL_CALL -> "A call of " + tool;
      case TOOL_RESULT -> "The output of " + tool;
    };
  }

  private String error() {
    Entry error = status.lastError();
    Quote rerun = error == null ? null : session.rerun(error.ref() - 1);
    return entry("The last error", error, "No step has reported an error.")
        + (rerun == null
            ? ""
            : "\n\n" + block("A later run had no error", rerun.ref(), rerun.text()));
  }

  private static String run(String kind, List<Quote> quotes) {
    if (quotes.isEmpty()) {
      return "The session shows no recent " + kind + ".";
    }
    return block("The last " + kind, quotes.get(0).ref(), quotes.get(0).text())
        + "\n\n"
        + (quotes.size() == 1
            ? "It has no result yet."
            : block("Its output", quotes.get(1).ref(), quotes.get(1).text()));
  }

  private String activity() {
    List<String> parts = new ArrayList<>();
    for (Entry call : status.pending()) {
      String tool = call.tool() == null ? "A tool call" : code(Activity.line(call.tool()));
      parts.add(block(tool + " has no result yet", call.ref(), call.text()));
    }
    Entry latest = status.latest();
    if (latest != null && status.pending().isEmpty()) {
      parts.add(block("The newest message", latest.ref(), latest.text()));
    }
    for (StatusReport.Helper helper : status.subAgents()) {
      parts.add(
          "A sub-agent has not finished: "
              + code(helper.task())
              + (helper.doing() == null
                  ? "."
                  : ". Its latest step: " + code(helper.doing()) + "."));
    }
    if (status.plan() != null) {
      for (Plan.Item item : status.plan().items()) {
        if (item.status() == Plan.State.IN_PROGRESS) {
          parts.add("Marked as in progress: " + code(item.text()) + cite(status.plan().ref()));
        }
      }
    }
    Entry request = status.request();
    if (request != null && !(request.equals(latest) && status.pending().isEmpty())) {
      parts.add(block("The latest request", request.ref(), request.text()));
    }
    if (status.idleMs() != null) {
      parts.add("The agent last wrote " + Activity.ago(status.idleMs()) + ".");
    }
    return String.join("\n\n", parts);
  }

  private String summary() {
    List<Quote> requests = session.requests(MAX_REQUESTS);
    StringBuilder text = new StringBuilder();
    if (requests.size() > 1) {
      text.append(requests.size() < MAX_REQUESTS ? "The requests" : "Some of the requests")
          .append(", oldest first:\n");
      for (Quote request : requests) {
        text.append("\n- ").append(code(Activity.line(request.text()))).append(cite(request.ref()));
      }
      text.append("\n\n");
    }
    List<Topic> topics = new ArrayList<>();
    if (text.isEmpty() && status.task() != null && !status.task().equals(status.request())) {
      topics.add(Topic.TASK);
    }
    topics.add(Topic.ACTIVITY);
    if (!status.files().isEmpty()) {
      topics.add(Topic.FILES);
    }
    if (status.plan() != null) {
      topics.add(Topic.PLAN);
    }
    if (status.lastError() != null) {
      topics.add(Topic.ERROR);
    }
    return text + of(topics);
  }

  private static String files(List<StatusReport.File> files) {
    if (files.isEmpty()) {
      return "The agent's own steps show no edit to a file.";
    }
    StringBuilder text = new StringBuilder("The file edited last is ");
    text.append(code(files.get(0).path())).append(cite(files.get(0).ref())).append('.');
    text.append(files.size() > 1 ? "\n\nBefore it, newest first:\n" : "");
    for (StatusReport.File file : files.subList(1, Math.min(files.size(), MAX_FILES))) {
      text.append("\n- ").append(code(file.path())).append(cite(file.ref()));
    }
    return text.append(files.size() > MAX_FILES ? "\n- and more" : "").toString();
  }

  private static String plan(StatusReport.Steps plan) {
    StringBuilder text = new StringBuilder("The agent's plan" + cite(plan.ref()) + ":\n");
    for (Plan.Item item : plan.items()) {
      String state =
          switch (item.status()) {
            case PENDING -> "To do";
            case IN_PROGRESS -> "In progress";
            case COMPLETED -> "Done";
          };
      text.append("\n- ").append(state).append(": ").append(code(item.text()));
    }
    return text.toString();
  }

  private static String entry(String what, @Nullable Entry entry, String otherwise) {
    return entry == null ? otherwise : block(what, entry.ref(), entry.text());
  }

  private static String block(String lead, int ref, String text) {
    String fence = fence(text, 3);
    return lead + cite(ref) + ":\n" + fence + "\n" + Quoting.defuse(text) + "\n" + fence;
  }

  private static String code(String text) {
    String fence = fence(text, 1);
    String padding = fence.length() > 1 ? " " : "";
    return fence + padding + Quoting.defuse(text) + padding + fence;
  }

  /** More backticks than the text has in a row, so that it cannot end its own quotation. */
  private static String fence(String text, int shortest) {
    int longest =
        BACKTICKS.matcher(text).results().mapToInt(run -> run.group().length()).max().orElse(0);
    return "`".repeat(Math.max(shortest, longest + 1));
  }

  private static String cite(int ref) {
    return " [#" + ref + "]";
  }
}
