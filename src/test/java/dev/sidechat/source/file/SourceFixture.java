package dev.sidechat.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.session.Failure;
import dev.sidechat.session.Message;
import dev.sidechat.session.Session;
import dev.sidechat.session.SessionInfo;
import dev.sidechat.session.SessionSource;
import dev.sidechat.testing.Loop;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs file sources on an event loop, and writes the files that they read. */
public final class SourceFixture implements AfterAllCallback {
  public static final long AMPLE = 1L << 30;

  private final Loop loop = new Loop();

  public Vertx vertx() {
    return loop.vertx;
  }

  public Session read(SessionSource.Reader reader) {
    return loop.await(reader::read);
  }

  /** Whether a read is answered without leaving the event loop. */
  public boolean readsAtOnce(SessionSource.Reader reader) {
    return loop.await(
        () -> {
          Future<Session> read = reader.read();
          return read.map(read.isComplete());
        });
  }

  public List<SessionInfo> list(SessionSource source) {
    return loop.await(source::list);
  }

  public Failure failure(SessionSource.Reader reader) {
    return assertThrows(Failure.class, () -> read(reader));
  }

  /** Each message as {@code role[ tool][!]: text}, the mark standing for an error. */
  public static List<String> lines(List<Message> messages) {
    return messages.stream()
        .map(
            message ->
                message.role().wireName()
                    + (message.tool() == null ? "" : " " + message.tool())
                    + (message.isError() ? "!: " : ": ")
                    + message.text())
        .toList();
  }

  /** A map from keys and values in turn, which keeps their order and their nulls. */
  public static Map<String, @Nullable Object> object(@Nullable Object... keysAndValues) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      object.put(String.valueOf(keysAndValues[i]), keysAndValues[i + 1]);
    }
    return object;
  }

  public static String line(Map<String, @Nullable Object> record) {
    ObjectNode node = Json.MAPPER.createObjectNode();
    record.forEach(node::putPOJO);
    return Json.write(node) + "\n";
  }

  public static void append(Path file, String text) {
    append(file, text.getBytes(UTF_8));
  }

  public static void append(Path file, byte[] bytes) {
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      Files.write(file, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    loop.close();
  }
}
