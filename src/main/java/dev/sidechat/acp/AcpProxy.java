package dev.sidechat.acp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.command.BtwMode;
import dev.sidechat.hook.Collectors;
import dev.sidechat.notes.NoteFiles;
import dev.sidechat.notes.Notes;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Stands between an editor and its agent. Two pumps copy the lines, and one more thread, the desk,
 * follows the conversation. Nothing that the pumps wait for involves the uplink: notes are read
 * from their files, so a server that is starting, stuck or gone holds up side questions only.
 */
public final class AcpProxy {
  private static final Duration RESYNC_INTERVAL = Duration.ofSeconds(3);
  private static final Duration LAST_WORDS = Duration.ofMillis(500);

  private final Desk desk = new Desk();
  private final Outlet editor;
  private final Conversations conversations;

  public AcpProxy(
      OutputStream toEditor,
      Uplink uplink,
      Map<String, String> env,
      Path stateDir,
      InstantSource clock,
      BtwMode btw) {
    this.editor = new Outlet(toEditor);
    NoteFiles files = new NoteFiles(stateDir);
    this.conversations =
        new Conversations(
            new Services(
                desk,
                editor,
                uplink,
                new Notes(files, clock, key -> null),
                new Receipts(files),
                new Collectors(env, stateDir),
                new OwnTranscripts(env),
                clock,
                btw));
    uplink.listen(this::event);
  }

  /** Relays until the agent ends, and gives its exit code. */
  public int relay(InputStream fromEditor, Process agent) throws InterruptedException {
    Relay relay = new Relay(desk, conversations);
    Outlet toAgent = new Outlet(agent.getOutputStream());
    Pump down = new Pump(fromEditor, toAgent, relay::fromEditor);
    Pump up = new Pump(agent.getInputStream(), editor, relay::fromAgent);
    Thread upward = Desk.daemon("acp-from-agent", up);
    upward.start();
    Desk.daemon(
            "acp-from-editor",
            () -> {
              down.run();
              toAgent.close();
            })
        .start();
    desk.after(RESYNC_INTERVAL, this::resync);

    int exitCode = agent.waitFor();
    // A child that the agent left behind can hold its output open for ever.
    while (upward.isAlive() && !up.idleFor(LAST_WORDS)) {
      upward.join(LAST_WORDS.toMillis());
    }
    finish();
    return exitCode;
  }

  private void event(String method, JsonNode params) {
    desk.execute(() -> conversations.event(method, params));
  }

  private void resync() {
    desk.after(RESYNC_INTERVAL, this::resync);
    var unused = conversations.sync();
  }

  private void finish() throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    desk.execute(
        () ->
            desk.when(
                conversations.closeAll(), closed -> done.countDown(), failed -> done.countDown()));
    var unused = done.await(LAST_WORDS.toMillis() * 2, TimeUnit.MILLISECONDS);
    desk.close();
  }
}
