package dev.sidechat.model.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.parsetools.RecordParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A child process, seen from the event loop. Java's pipes block, so each child takes a few threads;
 * whoever starts children bounds their number.
 */
public final class Child {
  private static final Logger LOG = LoggerFactory.getLogger(Child.class);

  /** A program may echo a question's images in one line. */
  private static final int MAX_LINE_BYTES = 24 << 20;

  private static final int MAX_ERROR_BYTES = 8 << 10;
  private static final int MAX_READS_AHEAD = 16;
  private static final long GRACE_MS = 1000;
  private static final long DRAIN_MS = 3000;

  /** How it ended, and the start of what it wrote to standard error. */
  public record Exit(int status, String errors) {
    /** The line most likely to say what went wrong. */
    String complaint() {
      return errors
          .lines()
          .filter(line -> line.toLowerCase(Locale.ROOT).contains("error"))
          .findFirst()
          .orElse(errors);
    }
  }

  private final Context context;
  private final RecordParser parser;
  private final CompletableFuture<Process> process = new CompletableFuture<>();
  private final Promise<Exit> exit = Promise.promise();
  private final ExecutorService writer = Executors.newSingleThreadExecutor(Child::daemon);
  private volatile String errors = "";
  private boolean stopping;

  Child(
      Context context, ProcessBuilder command, Map<String, String> files, Consumer<String> lines) {
    this.context = context;
    this.parser =
        RecordParser.newDelimited("\n", line -> lines.accept(line.toString(UTF_8)))
            .maxRecordSize(MAX_LINE_BYTES)
            .exceptionHandler(tooLong -> stop());
    daemon(() -> live(command, files)).start();
  }

  /** Succeeds after the last line, also when the program could not be started. */
  public Future<Exit> exit() {
    return exit.future();
  }

  public void send(String line) {
    write(
        input -> {
          input.write(line.getBytes(UTF_8));
          input.write('\n');
          input.flush();
        });
  }

  public void closeInput() {
    write(OutputStream::close);
  }

  /** Ends the process and all that it started, by force if asking does not do it. */
  public Future<Exit> stop() {
    if (!stopping && !exit().isComplete()) {
      stopping = true;
      process
          .thenAcceptAsync(Child::terminate, job -> daemon(job).start())
          .exceptionally(neverStarted -> null);
    }
    return exit();
  }

  @FunctionalInterface
  private interface Write {
    void to(OutputStream input) throws IOException;
  }

  private void write(Write write) {
    if (writer.isShutdown()) {
      return;
    }
    writer.execute(
        () -> {
          try {
            write.to(process.join().getOutputStream());
          } catch (IOException | CompletionException e) {
            LOG.debug("A child took no input; its exit tells why");
          }
        });
  }

  private void live(ProcessBuilder command, Map<String, String> files) {
    int status = -1;
    try (PrivateFolder folder = new PrivateFolder()) {
      folder.write(files);
      Process started = command.directory(folder.path.toFile()).start();
      process.complete(started);
      Thread outputReader = daemon(() -> readOutput(started.getInputStream()));
      Thread errorReader = daemon(() -> readErrors(started.getErrorStream()));
      outputReader.start();
      errorReader.start();
      status = started.waitFor();
      // Something that it started may hold the pipes open for ever.
      outputReader.join(DRAIN_MS);
      errorReader.join(GRACE_MS);
    } catch (IOException | InterruptedException e) {
      process.completeExceptionally(e);
      errors = String.valueOf(e.getMessage());
    }
    Exit result = new Exit(status, errors);
    context.runOnContext(
        unused -> {
          writer.shutdown();
          if (!stopping) {
            parser.handle(Buffer.buffer("\n"));
          }
          exit.complete(result);
        });
  }

  private void readOutput(InputStream output) {
    Semaphore readsAhead = new Semaphore(MAX_READS_AHEAD);
    byte[] bytes = new byte[64 << 10];
    try (output) {
      for (int count; (count = output.read(bytes)) >= 0; ) {
        Buffer read = Buffer.buffer(count).appendBytes(bytes, 0, count);
        readsAhead.acquire();
        context.runOnContext(
            unused -> {
              readsAhead.release();
              if (!stopping) {
                parser.handle(read);
              }
            });
      }
    } catch (IOException | InterruptedException e) {
      LOG.debug("The output of a child closed early");
    }
  }

  private void readErrors(InputStream stream) {
    try (stream) {
      errors = new String(stream.readNBytes(MAX_ERROR_BYTES), UTF_8);
      stream.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      LOG.debug("A child's standard error closed early");
    }
  }

  /** Launchers such as npm's run the real program as their own child. */
  private static void terminate(Process process) {
    List<ProcessHandle> family =
        Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
    family.forEach(ProcessHandle::destroy);
    process.onExit().completeOnTimeout(process, GRACE_MS, TimeUnit.MILLISECONDS).join();
    Stream.concat(process.descendants(), family.stream())
        .toList()
        .forEach(ProcessHandle::destroyForcibly);
  }

  private static Thread daemon(Runnable job) {
    Thread thread = new Thread(job, "sidechat-child");
    thread.setDaemon(true);
    return thread;
  }
}
