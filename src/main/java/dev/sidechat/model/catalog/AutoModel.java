package dev.sidechat.model.catalog;

import dev.sidechat.model.Model;
import dev.sidechat.model.ModelRequest;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.session.Session;
import io.vertx.core.Future;
import java.util.Map;

/** Has each session answered by its own agent's program, if installed, and picks no vendor. */
final class AutoModel implements Model {
  private final Map<String, Model> bySource;
  private final Model otherwise;

  AutoModel(Map<String, Model> bySource, Model otherwise) {
    this.bySource = bySource;
    this.otherwise = otherwise;
  }

  @Override
  public Future<Reply> answer(ModelRequest request, Progress progress) {
    return pick(request.session()).answer(request, progress);
  }

  @Override
  public String label(Session session) {
    return pick(session).label(session);
  }

  @Override
  public String describe() {
    StringBuilder who = new StringBuilder();
    bySource.forEach(
        (source, model) -> who.append(model.describe() + " for " + source + ": sessions; "));
    return who.isEmpty() ? otherwise.describe() : who + "for the rest, " + otherwise.describe();
  }

  @Override
  public Future<Void> close() {
    return Future.join(bySource.values().stream().map(Model::close).toList()).mapEmpty();
  }

  private Model pick(Session session) {
    return bySource.getOrDefault(session.key().source(), otherwise);
  }
}
