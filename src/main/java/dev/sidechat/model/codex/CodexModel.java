package dev.sidechat.model.codex;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.model.Model;
import dev.sidechat.model.ModelRequest;
import dev.sidechat.model.Naming;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.model.process.Program;
import dev.sidechat.model.process.Slots;
import dev.sidechat.session.Session;
import io.vertx.core.Future;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Answers on an ephemeral thread of {@code codex app-server}: a fork of a Codex session, or a new
 * thread with our context for any other.
 */
public final class CodexModel implements Model {
  static final int MAX_TURNS = 16;
  private static final Duration IDLE = Duration.ofSeconds(60);

  private final String name;
  private final Program program;
  private final Naming naming;
  private final boolean inheritsSandbox;
  private final Duration idle;
  private final Slots slots = new Slots(MAX_TURNS);
  private @Nullable AppServer server;

  /**
   * @param name what the settings call this model
   * @param inheritsSandbox whether the fork for the owner's one-shot question keeps its parent's
   *     sandbox and tools
   */
  public CodexModel(String name, Program program, Naming naming, boolean inheritsSandbox) {
    this(name, program, naming, inheritsSandbox, IDLE);
  }

  CodexModel(String name, Program program, Naming naming, boolean inheritsSandbox, Duration idle) {
    this.name = name;
    this.program = program;
    this.naming = naming;
    this.inheritsSandbox = inheritsSandbox;
    this.idle = idle;
  }

  @Override
  public Future<Reply> answer(ModelRequest request, Progress progress) {
    return plan(request)
        .compose(plan -> slots.run(progress, () -> new SideTurn(server(), plan, progress).start()));
  }

  @Override
  public String label(Session session) {
    return naming.label("codex", session);
  }

  @Override
  public String describe() {
    return name + " on Codex's own login and provider";
  }

  @Override
  public Future<Void> close() {
    return program.close();
  }

  private Future<Plan> plan(ModelRequest request) {
    Session session = request.session();
    String model = naming.model(session);
    if (!session.key().source().equals("codex")) {
      return request.briefing().prompt().map(prompt -> Plan.fresh(request, prompt, model));
    }
    return session.transcript().size() == 0
        ? failedFuture(CodexErrors.noThread())
        : succeededFuture(Plan.fork(request, model, inheritsSandbox && request.ownersOneShot()));
  }

  private AppServer server() {
    if (server == null || server.isRetired()) {
      server = new AppServer(program, idle);
    }
    return server;
  }
}
