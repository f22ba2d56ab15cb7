package dev.sidechat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.cli.tui.Printable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output takes a command's result, and standard error all that is said about it. */
final class Output {
  /** Standard output takes no more, as when {@code head} has read enough. */
  static final class Closed extends RuntimeException {
    private Closed(IOException cause) {
      super(cause.getMessage(), cause);
    }

    boolean byReader() {
      return String.valueOf(getMessage()).contains("Broken pipe");
    }
  }

  /** Unlike {@code System.out}, it reports a failed write. */
  private static final OutputStream RESULT = new FileOutputStream(FileDescriptor.out);

  private Output() {}

  static void line(String text) {
    write(Printable.of(text) + "\n");
  }

  static void json(Object value) {
    write(Printable.json(value) + "\n");
  }

  /** Takes text that is printable already. */
  static void write(String printable) {
    try {
      RESULT.write(printable.getBytes(UTF_8));
    } catch (IOException e) {
      throw new Closed(e);
    }
  }

  static void tell(String message) {
    System.err.println("sidechat: " + Printable.of(message));
  }
}
