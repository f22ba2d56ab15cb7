package dev.sidechat.acp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.command.BtwMode;
import dev.sidechat.testing.ManualClock;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A proxy on pipes, with the test in the places of the editor, the agent and the server. */
final class Stage implements Uplink, AutoCloseable {
  record Call(String method, JsonNode params, CompletableFuture<JsonNode> result) {}

  /** One side's view. Frames are written with {@code '} for {@code "}. */
  static final class End {
    private final Pipe fromHere = Pipe.open();
    private final Pipe toHere = Pipe.open();
    private final OutputStream out = Channels.newOutputStream(fromHere.sink());
    private final BlockingQueue<byte[]> lines = new LinkedBlockingQueue<>();

    End() throws IOException {
      InputStream in = Channels.newInputStream(toHere.source());
      UnaryOperator<byte[]> keep =
          line -> {
            lines.add(line);
            return line;
          };
      Desk.daemon("test-reader", new Pump(in, new Outlet(OutputStream.nullOutputStream()), keep))
          .start();
    }

    void write(byte[] bytes) throws IOException {
      out.write(bytes);
    }

    void send(String frame) throws IOException {
      write((frame.replace('\'', '"') + "\n").getBytes(UTF_8));
    }

    byte[] line() throws InterruptedException {
      return requireNonNull(lines.poll(30, TimeUnit.SECONDS), "no line came");
    }

    /** The next frame, other than the commands that the proxy offers after a while. */
    JsonNode next() throws Exception {
      JsonNode frame = Json.MAPPER.readTree(line());
      return frame.at("/params/update/availableCommands").size() == 3 ? next() : frame;
    }
  }

  final End editor = new End();
  final End agent = new End();
  final List<Call> calls = new CopyOnWriteArrayList<>();
  volatile Consumer<Call> server = Stage::acceptSessions;
  BiConsumer<String, JsonNode> events = (method, params) -> {};
  private final CompletableFuture<Integer> agentExit = new CompletableFuture<>();
  private final CompletableFuture<Integer> proxyExit = new CompletableFuture<>();

  Stage(Path home, BtwMode btw) throws IOException {
    AcpProxy proxy =
        new AcpProxy(
            Channels.newOutputStream(editor.toHere.sink()),
            this,
            Map.of("HOME", home.toString()),
            home.resolve("state"),
            new ManualClock(),
            btw);
    InputStream fromEditor = Channels.newInputStream(editor.fromHere.source());
    proxyExit.completeAsync(
        () -> {
          try {
            return proxy.relay(fromEditor, new PipedAgent());
          } catch (InterruptedException e) {
            throw new IllegalStateException(e);
          }
        },
        job -> Desk.daemon("test-proxy", job).start());
  }

  static void acceptSessions(Call call) {
    if (call.method().startsWith("sessions.")) {
      call.result().complete(Json.MAPPER.createObjectNode());
    }
  }

  /** Waits for the first call of a method. */
  Call called(String method) {
    Supplier<Optional<Call>> first =
        () -> calls.stream().filter(call -> call.method().equals(method)).findFirst();
    await()
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofMillis(5))
        .until(() -> first.get().isPresent());
    return first.get().orElseThrow();
  }

  int endAgent(int exitCode) throws IOException {
    agent.out.close();
    agentExit.complete(exitCode);
    return proxyExit.join();
  }

  @Override
  public void close() throws IOException {
    endAgent(0);
    editor.out.close();
    editor.toHere.sink().close();
  }

  @Override
  public void listen(BiConsumer<String, JsonNode> listener) {
    events = listener;
  }

  @Override
  public CompletableFuture<JsonNode> call(String method, Object params) {
    Call call = new Call(method, Json.MAPPER.valueToTree(params), new CompletableFuture<>());
    calls.add(call);
    server.accept(call);
    return call.result();
  }

  private final class PipedAgent extends Process {
    @Override
    public OutputStream getOutputStream() {
      return Channels.newOutputStream(agent.toHere.sink());
    }

    @Override
    public InputStream getInputStream() {
      return Channels.newInputStream(agent.fromHere.source());
    }

    @Override
    public InputStream getErrorStream() {
      return InputStream.nullInputStream();
    }

    @Override
    public int waitFor() {
      return exitValue();
    }

    @Override
    public int exitValue() {
      return agentExit.join();
    }

    @Override
    public void destroy() {
      agentExit.complete(143);
    }
  }
}
