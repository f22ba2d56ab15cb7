package dev.sidechat.channel;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import dev.sidechat.access.User;
import dev.sidechat.answer.Exchange;
import dev.sidechat.answer.OneShots;
import dev.sidechat.answer.Question;
import dev.sidechat.command.BtwMode;
import dev.sidechat.command.Commands;
import dev.sidechat.context.Citation;
import dev.sidechat.memory.Memory;
import dev.sidechat.notes.NoteFiles;
import dev.sidechat.notes.Notes;
import dev.sidechat.session.Failure;
import dev.sidechat.session.MemoryEpochs;
import dev.sidechat.session.Message;
import dev.sidechat.session.Reason;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionKey;
import dev.sidechat.session.SessionSource;
import dev.sidechat.session.Sessions;
import dev.sidechat.session.Transcript;
import dev.sidechat.testing.Loop;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.ext.web.Router;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;

/** What a channel runs in: real sessions, commands and notes, with scripted answers. */
public final class TestHost implements AutoCloseable {
  /** A question as it reached the model, which answers when the test says. */
  public record Asked(User user, Question question, Promise<Exchange> result) {}

  public final Loop loop = new Loop();
  public final List<Asked> asked = new CopyOnWriteArrayList<>();
  public final List<Duration> pauses = new CopyOnWriteArrayList<>();
  final Map<String, Session> stored = new ConcurrentHashMap<>();
  private final List<String> logged = new CopyOnWriteArrayList<>();
  final Notes notes;
  private final FakeApp app;
  private final Path stateDir;
  private final Sessions sessions;
  private final Handler logHandler = new LogCollector();
  private Channel channel;

  TestHost(FakeApp app, Path stateDir) {
    this.app = app;
    this.stateDir = stateDir;
    Memory memory = new Memory(1 << 24, app.clock);
    Duration hour = Duration.ofHours(1);
    this.sessions =
        new Sessions(
            loop.vertx, memory, new MemoryEpochs(memory, key -> null), hour, List.of(new Source()));
    this.notes = new Notes(new NoteFiles(stateDir), app.clock, key -> null);
    java.util.logging.Logger.getLogger("").addHandler(logHandler);
    loop.await(() -> app.start(loop.vertx));
  }

  /** Starts the channel, after closing the one before. */
  public void restart() {
    stopChannel();
    channel = app.channel(List.of(FakeApp.OWNER));
    Router router = Router.router(loop.vertx);
    Commands commands = new Commands(this::ask, notes, BtwMode.ASK);
    loop.await(
        () ->
            channel.start(
                new ChannelHost(
                    loop.vertx,
                    Runnable::run,
                    router,
                    sessions,
                    this::ask,
                    commands,
                    app.clock,
                    stateDir,
                    this::pause)));
    listen(router);
  }

  void listen(Router router) {
    app.pointAt(
        loop.await(
                () -> loop.vertx.createHttpServer().requestHandler(router).listen(0, "127.0.0.1"))
            .actualPort());
  }

  String log() {
    return String.join("", logged);
  }

  void stopChannel() {
    if (channel != null) {
      loop.await(channel::close);
    }
  }

  void put(String id, String title, int minutesAgo, Message... messages) {
    long updatedAt = app.clock.millis() - minutesAgo * 60_000L;
    SessionInfo info =
        new SessionInfo(new SessionKey("test", id), title, null, null, updatedAt, null);
    stored.put(id, new Session(info, Transcript.of(List.of(messages))));
  }

  /** Waits for the question of that index. */
  public Asked question(int index) {
    FakeApp.waitUntil(() -> asked.size() > index);
    return asked.get(index);
  }

  public void answer(int index, String text, Citation... sources) {
    Asked open = question(index);
    Exchange done =
        new Exchange(
            "id",
            open.question().text(),
            null,
            null,
            0,
            Exchange.Status.DONE,
            null,
            null,
            text,
            List.of(sources),
            null,
            null,
            null,
            null,
            null,
            null);
    loop.run(() -> open.result().complete(done));
  }

  @Override
  public void close() {
    stopChannel();
    loop.close();
    java.util.logging.Logger.getLogger("").removeHandler(logHandler);
  }

  private OneShots.Running ask(User user, Question question, Consumer<String> onDelta) {
    Promise<Exchange> result = Promise.promise();
    asked.add(new Asked(user, question, result));
    return new OneShots.Running(
        sessions.read(question.sessionKey()).compose(session -> result.future()),
        () -> result.tryFail(new Failure(Reason.CANCELLED, "Cancelled.")));
  }

  private Future<Void> pause(Duration time) {
    pauses.add(time);
    return loop.vertx.timer(1);
  }

  private final class Source implements SessionSource {
    @Override
    public String name() {
      return "test";
    }

    @Override
    public Reader reader(String id) {
      return () ->
          stored.containsKey(id)
              ? succeededFuture(stored.get(id))
              : failedFuture(new Failure(Reason.SESSION_NOT_FOUND, "Gone."));
    }

    @Override
    public Future<List<SessionInfo>> list() {
      return succeededFuture(stored.values().stream().map(Session::info).toList());
    }
  }

  private final class LogCollector extends Handler {
    @Override
    public void publish(LogRecord record) {
      logged.add(new SimpleFormatter().format(record));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }
}
