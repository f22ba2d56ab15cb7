package dev.sidechat.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sidechat.machine.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The hook's place in one agent's settings. Everything else in them is left alone. */
public final class Installation {
  private static final int TIMEOUT_SECONDS = 10;

  /** Claude Code passes a slash command to a hook only if a file defines it. */
  private static final String NOTE_COMMAND =
      """
      ---
      description: Leave a note for the agent's later requests (sidechat)
      argument-hint: TEXT | list | remove N | clear
      disable-model-invocation: true
      ---
      Heed this note from now on: $ARGUMENTS
      """;

  private final Agent agent;
  private final Path file;

  public Installation(Agent agent, Map<String, String> env) {
    this.agent = agent;
    this.file = agent.folder(env).resolve(agent == Agent.CLAUDE ? "settings.json" : "hooks.json");
  }

  public Path file() {
    return file;
  }

  /**
   * Adds the hook, or brings it up to date where it stands, since Codex records its trust in each
   * hook by position. Returns whether the settings changed.
   *
   * @param commandLine the program and its arguments, not yet quoted
   */
  public boolean install(List<String> commandLine) throws IOException {
    String command = HookLine.write(commandLine);
    SettingsFile settings = new SettingsFile(file);
    List<String> empty = Placeholders.in(settings.root(), events());
    if (!(memberOr(settings.root(), "hooks", settings.root().objectNode())
        instanceof ObjectNode hooks)) {
      throw new IOException("its \"hooks\" is not an object");
    }
    for (String event : events()) {
      if (!(memberOr(hooks, event, hooks.arrayNode()) instanceof ArrayNode groups)) {
        throw new IOException("its \"hooks." + event + "\" is not an array");
      }
      List<ObjectNode> present = ours(groups);
      present.forEach(hook -> hook.put("command", command));
      if (present.isEmpty()) {
        addGroup(groups, event, command);
      }
    }
    new Placeholders(file).remember(empty);
    boolean changed = settings.save();
    if (agent == Agent.CLAUDE && Files.notExists(noteCommand())) {
      PrivateFiles.write(noteCommand(), NOTE_COMMAND);
    }
    return changed;
  }

  /** Removes the hook and what was made to hold it. Returns whether the settings changed. */
  public boolean uninstall() throws IOException {
    SettingsFile settings = new SettingsFile(file);
    Placeholders placeholders = new Placeholders(file);
    List<String> theirs = placeholders.recall();
    JsonNode hooks = settings.root().path("hooks");
    List<String> emptied = new ArrayList<>();
    for (Map.Entry<String, JsonNode> event : hooks.properties()) {
      if (removeEmptied(event.getValue(), Installation::emptiesGroup)
          && !theirs.contains(event.getKey())) {
        emptied.add(event.getKey());
      }
    }
    if (!emptied.isEmpty()
        && ((ObjectNode) hooks).remove(emptied).isEmpty()
        && !theirs.contains("hooks")) {
      settings.root().remove("hooks");
    }
    boolean changed = settings.save();
    placeholders.forget();
    if (agent == Agent.CLAUDE
        && Files.isRegularFile(noteCommand())
        && Arrays.equals(Files.readAllBytes(noteCommand()), NOTE_COMMAND.getBytes(UTF_8))) {
      Files.delete(noteCommand());
    }
    return changed;
  }

  private List<String> events() {
    // Codex reports a failed tool as any other.
    return agent == Agent.CLAUDE
        ? List.of(Hook.PROMPT, Hook.TOOL_DONE, Hook.TOOL_FAILED, Hook.SESSION_START)
        : List.of(Hook.PROMPT, Hook.TOOL_DONE, Hook.SESSION_START);
  }

  private Path noteCommand() {
    return file.resolveSibling("commands/note.md");
  }

  private static void addGroup(ArrayNode groups, String event, String command) {
    ObjectNode group = groups.addObject();
    if (event.equals(Hook.SESSION_START)) {
      group.put("matcher", Hook.AFTER_COMPACTION);
    }
    group
        .putArray("hooks")
        .addObject()
        .put("type", "command")
        .put("command", command)
        .put("timeout", TIMEOUT_SECONDS);
  }

  private static JsonNode memberOr(ObjectNode parent, String name, JsonNode fresh) {
    if (!parent.hasNonNull(name)) {
      parent.set(name, fresh);
    }
    return parent.get(name);
  }

  private static List<ObjectNode> ours(JsonNode groups) {
    return groups
        .valueStream()
        .flatMap(group -> group.path("hooks").valueStream())
        .filter(Installation::isOurs)
        .map(ObjectNode.class::cast)
        .toList();
  }

  private static boolean isOurs(JsonNode hook) {
    return HookLine.isOne(hook.path("command").asText());
  }

  private static boolean emptiesGroup(JsonNode group) {
    return removeEmptied(group.path("hooks"), Installation::isOurs);
  }

  /** Removes the children that {@code goes} accepts, and says whether that left none. */
  private static boolean removeEmptied(JsonNode parent, Predicate<JsonNode> goes) {
    boolean removed = false;
    for (Iterator<JsonNode> children = parent.elements(); children.hasNext(); ) {
      if (goes.test(children.next())) {
        children.remove();
        removed = true;
      }
    }
    return removed && parent.isEmpty();
  }
}
