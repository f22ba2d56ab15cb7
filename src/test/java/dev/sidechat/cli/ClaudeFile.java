package dev.sidechat.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A transcript as Claude Code writes it, in which the user speaks first. */
final class ClaudeFile {
  private final Path file;
  private final String id;
  private final Path workspace;
  private final Instant writtenAt;
  private int count;

  ClaudeFile(Path home, String id, Path workspace, Duration age, String... texts)
      throws IOException {
    this.id = id;
    this.workspace = Files.createDirectories(workspace);
    writtenAt = Instant.now().minus(age);
    file = Files.createDirectories(home.resolve(".claude/projects/all")).resolve(id + ".jsonl");
    append(texts);
  }

  void append(String... texts) throws IOException {
    StringBuilder lines = new StringBuilder();
    for (String text : texts) {
      String role = count % 2 == 0 ? "user" : "assistant";
      Object content = count % 2 == 0 ? text : List.of(Map.of("type", "text", "text", text));
      ObjectNode line =
          Json.MAPPER
              .createObjectNode()
              .put("parentUuid", count == 0 ? null : "m" + count)
              .put("uuid", "m" + ++count)
              .put("type", role)
              .put("sessionId", id)
              .put("cwd", workspace.toString())
              .put("timestamp", writtenAt.toString())
              .putPOJO("message", Map.of("role", role, "content", content));
      lines.append(Json.write(line)).append('\n');
    }
    Files.writeString(file, lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    Files.setLastModifiedTime(file, FileTime.from(writtenAt));
  }
}
