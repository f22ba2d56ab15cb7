package dev.sidechat.answer.tools;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.context.Quoting;
import dev.sidechat.context.redact.Redactor;
import dev.sidechat.model.Tool;
import dev.sidechat.text.Utf8;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** Reads a text file of the agent's workspace, redacted, {@code maxBytes} at a time. */
record ReadFile(Vertx vertx, Workspace workspace, int maxBytes) implements Tool {
  /** The whole file is redacted before it is cut, so the whole file has to be read. */
  private static final int MAX_FILE_BYTES = 8 << 20;

  private static final List<Parameter> PARAMETERS =
      List.of(
          new Parameter("path", "Absolute, or relative to the workspace.", false, true),
          new Parameter("offset", "The line to start at, from 1.", true, false));

  @Override
  public String name() {
    return "read_file";
  }

  @Override
  public String description() {
    return "Reads a text file in the agent's workspace, as it is now.";
  }

  @Override
  public List<Parameter> parameters() {
    return PARAMETERS;
  }

  @Override
  public Future<String> run(JsonNode arguments) {
    String path = Arguments.text(arguments, "path");
    int line = Math.max(1, Arguments.number(arguments, "offset", 1));
    return path.isEmpty()
        ? succeededFuture("Give the file as \"path\".")
        : vertx.executeBlocking(() -> read(path, line), false);
  }

  private String read(String path, int firstLine) {
    try (InputStream input =
        Files.newInputStream(workspace.admit(path), LinkOption.NOFOLLOW_LINKS)) {
      byte[] bytes = input.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        return "Refused: the file is over 8 MiB.";
      }
      String text = new String(bytes, UTF_8);
      return text.indexOf('\0') >= 0
          ? "Refused: it is not a UTF-8 text file."
          : page(text, firstLine);
    } catch (Workspace.Refusal refusal) {
      return "Refused: " + refusal.getMessage();
    } catch (NoSuchFileException | InvalidPathException e) {
      return "There is no such file in the workspace.";
    } catch (IOException e) {
      return "The file cannot be read.";
    }
  }

  private String page(String text, int firstLine) {
    Redactor redactor = Redactor.of(text);
    StringBuilder page = new StringBuilder();
    int room = maxBytes;
    int line = 1;
    for (int start = text.startsWith("\uFEFF") ? 1 : 0; start < text.length(); line++) {
      int lineBreak = text.indexOf('\n', start);
      int end = lineBreak < 0 ? text.length() : lineBreak;
      if (line >= firstLine) {
        String numbered = line + "\t" + Quoting.defuse(redactor.slice(start, end).stripTrailing());
        if (Utf8.length(numbered) >= room && line > firstLine) {
          return wrap(page) + "\nThere is more. Go on with offset " + line + ".";
        }
        String shown = Utf8.head(numbered, room);
        page.append(shown)
            .append(shown.length() < numbered.length() ? Quoting.CUT : "")
            .append('\n');
        room -= Utf8.length(shown) + 1;
      }
      start = end + 1;
    }
    return page.isEmpty() ? "The file has " + (line - 1) + " lines." : wrap(page);
  }

  private static String wrap(StringBuilder page) {
    return "<session_file>\n" + page + "</session_file>";
  }
}
