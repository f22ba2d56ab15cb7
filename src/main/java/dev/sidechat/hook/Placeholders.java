package dev.sidechat.hook;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.machine.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The user's empty entries that the hook was put into. The settings alone cannot tell them from
 * those that were made for it, so their names are kept in a file alongside, one a line.
 */
final class Placeholders {
  private final Path file;

  Placeholders(Path settings) {
    this.file = settings.resolveSibling(".sidechat-keep");
  }

  static List<String> in(JsonNode settings, List<String> events) {
    JsonNode hooks = settings.path("hooks");
    return isPlaceholder(hooks)
        ? List.of("hooks")
        : events.stream().filter(event -> isPlaceholder(hooks.path(event))).toList();
  }

  void remember(List<String> names) throws IOException {
    if (!names.isEmpty()) {
      List<String> all = Stream.concat(recall().stream(), names.stream()).distinct().toList();
      PrivateFiles.write(file, String.join("\n", all) + "\n");
    }
  }

  List<String> recall() throws IOException {
    return Files.exists(file) ? Files.readAllLines(file) : List.of();
  }

  void forget() throws IOException {
    Files.deleteIfExists(file);
  }

  private static boolean isPlaceholder(JsonNode entry) {
    return entry.isContainerNode() && entry.isEmpty();
  }
}
