package dev.sidechat.model.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.text.Json;
import io.vertx.core.Vertx;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A real executable that a test plays by hand. It is a shell script that relays its standard input
 * and output over loopback, and has a child of its own, as launchers do.
 */
public final class StandIn implements AutoCloseable {
  private static final int PATIENCE_MS = 60_000;

  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Run> runs = new ArrayList<>();
  private final Path folder;
  private final String name;

  public StandIn(Path folder, String name) throws IOException {
    this.folder = folder;
    this.name = name;
    server.setSoTimeout(PATIENCE_MS);
    Path script = folder.resolve(name);
    Files.writeString(
        script,
        """
        #!/usr/bin/env bash
        here=$(dirname "$0")
        printf '%s\\n' "$@" > "$here/$$.arguments"
        env > "$here/$$.env"
        exec 3<>/dev/tcp/127.0.0.1/PORT
        echo "$$ $PWD" >&3
        cat <&0 >&3 2>/dev/null &
        while IFS= read -r line <&3; do
          case $line in
            'exit '*) kill $! 2>/dev/null; exit "${line#exit }" ;;
            'stderr '*) echo "${line#stderr }" >&2 ;;
            stubborn) trap '' TERM; sleep 600 & echo ready >&3 ;;
            *) printf '%s\\n' "$line" ;;
          esac
        done
        kill $! 2>/dev/null
        """
            .replace("PORT", Integer.toString(server.getLocalPort())));
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
  }

  public Program program(Vertx vertx, Map<String, String> variables) {
    Map<String, String> env = new HashMap<>(variables);
    env.put("PATH", folder + File.pathSeparator + System.getenv("PATH"));
    env.put("HOME", folder.toString());
    return Program.find(vertx, name, env).orElseThrow();
  }

  /** Waits for the program's next start. */
  public Run next() throws IOException {
    Run run = new Run(server.accept());
    runs.add(run);
    return run;
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (Run run : runs) {
      run.socket.close();
    }
  }

  /** One process. */
  public final class Run {
    public final long pid;
    public final Path workingFolder;
    private final Socket socket;
    private final BufferedReader input;

    private Run(Socket socket) throws IOException {
      this.socket = socket;
      socket.setSoTimeout(PATIENCE_MS);
      socket.setTcpNoDelay(true);
      input = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      String[] hello = input.readLine().split(" ", 2);
      pid = Long.parseLong(hello[0]);
      workingFolder = Path.of(hello[1]);
    }

    public List<String> arguments() throws IOException {
      return Files.readAllLines(folder.resolve(pid + ".arguments"));
    }

    public List<String> env() throws IOException {
      return Files.readAllLines(folder.resolve(pid + ".env"));
    }

    /** The next line of its standard input. */
    public JsonNode read() throws IOException {
      return Json.read(input.readLine(), JsonNode.class);
    }

    /** Writes lines to its standard output, with double quotes for single ones. */
    public Run say(String... lines) throws IOException {
      for (String line : lines) {
        socket.getOutputStream().write((line.replace('\'', '"') + "\n").getBytes(UTF_8));
      }
      return this;
    }

    public void exit(int status, String errors) throws IOException {
      say("stderr " + errors, "exit " + status);
    }

    /** Makes it, and a new child of it, deaf to SIGTERM. */
    public void turnStubborn() throws IOException {
      say("stubborn");
      assertThat(input.readLine()).isEqualTo("ready");
    }

    /** The connection closes only when the process and all its children have gone. */
    public void awaitGone() throws IOException {
      input.transferTo(java.io.Writer.nullWriter());
    }
  }
}
