package dev.sidechat.acp;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the agent's own slash commands from a prompt that starts with a path. */
final class AgentCommands {
  private static final Pattern SLASH_WORD = Pattern.compile("\\s*+/([^\\s/]++)(?:\\s++|\\z)");

  private Set<String> names = Set.of();

  void listed(JsonNode commands) {
    names = commands.valueStream().map(command -> command.path("name").asText()).collect(toSet());
  }

  /** Agents also take commands that they do not list, so a word on its own counts as one. */
  boolean isOne(String prompt) {
    Matcher word = SLASH_WORD.matcher(prompt);
    return word.lookingAt() && (word.end() == prompt.length() || names.contains(word.group(1)));
  }
}
