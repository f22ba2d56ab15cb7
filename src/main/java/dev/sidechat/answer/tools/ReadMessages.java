package dev.sidechat.answer.tools;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.context.Briefing;
import dev.sidechat.model.Tool;
import io.vertx.core.Future;
import java.util.List;

/** Reads messages by their numbers, of which there are {@code total}. */
record ReadMessages(Briefing briefing, int total) implements Tool {
  private static final List<Parameter> PARAMETERS =
      List.of(
          new Parameter("from", "The N of the first message.", true, true),
          new Parameter("to", "The N of the last message.", true, true),
          new Parameter("offset", "The character to go on from in one long message.", true, false));

  @Override
  public String name() {
    return "read_messages";
  }

  @Override
  public String description() {
    return "Reads a range of the session's messages, including those left out or cut.";
  }

  @Override
  public List<Parameter> parameters() {
    return PARAMETERS;
  }

  @Override
  public Future<String> run(JsonNode arguments) {
    if (total == 0) {
      return succeededFuture("The session is empty.");
    }
    int from = Arguments.number(arguments, "from", -1);
    int to = Arguments.number(arguments, "to", from);
    if (from < 0 || from > total || to < Math.max(1, from)) {
      return succeededFuture(
          "Give \"from\" and \"to\" as numbers from 1 to " + total + ", in order.");
    }
    return briefing.read(
        Math.max(1, from), Math.min(to, total), Arguments.number(arguments, "offset", 0));
  }
}
