package dev.sidechat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.session.Failure;
import dev.sidechat.session.Reason;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * What is piped in. Editors and agents leave a pipe open with nothing to say, so no wait is
 * endless.
 */
final class StandardInput {
  private static final Path DEVICE = Path.of("/dev/stdin");
  private static final int TYPE_BITS = 0170000;
  private static final int CHARACTER_DEVICE = 0020000;

  /** A pipe that has begun to speak is meant for us, and a build may pause for a long time. */
  private static final int PATIENCE_ONCE_BEGUN = 20;

  @Option(
      names = "--stdin-wait",
      paramLabel = "TIME",
      description = "How long a pipe may be silent before its first byte. Default: 3s.")
  private Duration patience = Duration.ofSeconds(3);

  /** {@code System.console()} would also ask it of standard output. */
  static boolean isTerminal() {
    try {
      int mode = (Integer) Files.getAttribute(DEVICE, "unix:mode");
      return (mode & TYPE_BITS) == CHARACTER_DEVICE
          && !Files.isSameFile(DEVICE, Path.of("/dev/null"));
    } catch (IOException e) {
      return false;
    }
  }

  /** The piped text, which is empty at a terminal. Past {@code maxBytes} it is refused at once. */
  String read(int maxBytes) throws InterruptedException {
    if (isTerminal() || wasClosed()) {
      return "";
    }
    BlockingQueue<byte[]> chunks = new SynchronousQueue<>();
    Thread reader = new Thread(() -> pump(chunks), "stdin");
    reader.setDaemon(true);
    reader.start();

    ByteArrayOutputStream all = new ByteArrayOutputStream();
    byte[] chunk = chunks.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
    for (; chunk != null && chunk.length > 0; chunk = more(chunks)) {
      all.writeBytes(chunk);
      if (all.size() > maxBytes) {
        throw new Failure(
            Reason.LIMIT_EXCEEDED,
            "The piped input is over the limit of %d KiB. Shorten it, as with `tail -c %d`."
                .formatted(maxBytes / 1024, maxBytes / 1024 * 1000));
      }
    }
    if (chunk == null) {
      Output.tell(
          all.size() == 0
              ? "Nothing came on standard input, so it is left out. Raise --stdin-wait for a slow command, or add </dev/null not to wait."
              : "The piped input fell silent without ending, so what came so far is used.");
    }
    String text = all.toString(UTF_8);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /** A closed descriptor 0 goes to the first file that the JVM opens, which is its own image. */
  private static boolean wasClosed() {
    try {
      return Files.isSameFile(DEVICE, Path.of(System.getProperty("java.home"), "lib", "modules"));
    } catch (IOException e) {
      return false;
    }
  }

  private byte @Nullable [] more(BlockingQueue<byte[]> chunks) throws InterruptedException {
    return chunks.poll(PATIENCE_ONCE_BEGUN * patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** An empty chunk marks the end. */
  private static void pump(BlockingQueue<byte[]> chunks) {
    byte[] buffer = new byte[8192];
    InputStream in = new FileInputStream(FileDescriptor.in);
    try {
      try {
        for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
          chunks.put(Arrays.copyOf(buffer, count));
        }
      } catch (IOException unreadable) {
        // Such is the standard input that nohup gives, and it means none.
      }
      chunks.put(new byte[0]);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
