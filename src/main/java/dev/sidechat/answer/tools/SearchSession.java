package dev.sidechat.answer.tools;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.context.Briefing;
import dev.sidechat.model.Tool;
import io.vertx.core.Future;
import java.util.List;

/** Searches the whole session, as the question itself was searched for. */
record SearchSession(Briefing briefing) implements Tool {
  private static final List<Parameter> PARAMETERS =
      List.of(new Parameter("query", "Words that the passage would contain.", false, true));

  @Override
  public String name() {
    return "search_session";
  }

  @Override
  public String description() {
    return "Keyword search over the whole session, tool output included.";
  }

  @Override
  public List<Parameter> parameters() {
    return PARAMETERS;
  }

  @Override
  public Future<String> run(JsonNode arguments) {
    String query = Arguments.text(arguments, "query");
    return query.isEmpty()
        ? succeededFuture("Give the words to search for as \"query\".")
        : briefing.search(query);
  }
}
