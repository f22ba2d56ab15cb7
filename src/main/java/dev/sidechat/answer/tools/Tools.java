package dev.sidechat.answer.tools;

import dev.sidechat.context.Briefing;
import dev.sidechat.machine.Environment;
import dev.sidechat.model.Tool;
import dev.sidechat.session.Session;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.List;

/** Decides which tools a question gets. */
public final class Tools {
  private static final Path HOME = Environment.home(System.getenv());

  private Tools() {}

  /** Only the owner may read files, and only those of an agent that works on this machine. */
  public static List<Tool> offer(Vertx vertx, Briefing briefing, Session session, boolean owner) {
    Tool search = new SearchSession(briefing);
    Tool read = new ReadMessages(briefing, session.transcript().size());
    Path folder = owner ? session.localWorkspace() : null;
    Workspace workspace = folder == null ? null : Workspace.at(folder, HOME);
    return workspace == null
        ? List.of(search, read)
        : List.of(search, read, new ReadFile(vertx, workspace, briefing.lookupBytes()));
  }
}
