package dev.sidechat.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A Redis of the test's own on a free loopback port: {@code $REDIS_SERVER}, else from the PATH. */
public final class RedisServer implements AutoCloseable {
  public final int port = freePort();
  private final List<String> command = new ArrayList<>();
  private Process process;

  public RedisServer(String... options) {
    command.add(requireNonNullElse(System.getenv("REDIS_SERVER"), "redis-server"));
    Collections.addAll(command, "--port", "" + port, "--bind", "127.0.0.1", "--save", "");
    Collections.addAll(command, options);
    start();
  }

  public static int freePort() {
    try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String url() {
    return "redis://127.0.0.1:" + port;
  }

  /** Starts it empty, on the same port as before. */
  public void start() {
    try {
      process =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException("Install redis-server, or set REDIS_SERVER to its path.", e);
    }
    Eventually.holds(() -> assertThat(call("PING")).doesNotStartWith("LOADING"));
  }

  /** It keeps its connections and its data, and answers nothing. */
  public void freeze() {
    signal("STOP");
  }

  public void thaw() {
    signal("CONT");
  }

  /** An inline command whose reply is a number, a status or a one-line string. */
  public String call(String line) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.getOutputStream().write((line + "\r\n").getBytes(UTF_8));
      var replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      String first = replies.readLine();
      return first.matches("\\$\\d+") ? replies.readLine() : first.substring(1);
    } catch (IOException e) {
      throw new AssertionError("Redis does not answer", e);
    }
  }

  /** A counter of {@code INFO stats}. */
  public long statistic(String name) {
    return Long.parseLong(
        call("EVAL \"return string.match(redis.call('INFO'), '" + name + ":(%d+)')\" 0"));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private void signal(String name) {
    try {
      new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().onExit().join();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
