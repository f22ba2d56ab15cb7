package dev.sidechat.model.claude;

import dev.sidechat.context.Prompt;
import dev.sidechat.model.Image;
import dev.sidechat.model.Model;
import dev.sidechat.model.ModelRequest;
import dev.sidechat.model.Naming;
import dev.sidechat.model.Progress;
import dev.sidechat.model.Reply;
import dev.sidechat.model.Thinking;
import dev.sidechat.model.process.Program;
import dev.sidechat.model.process.Slots;
import dev.sidechat.session.Session;
import dev.sidechat.text.Json;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Answers each question with a fresh {@code claude -p} that has our context and nothing else. */
public final class ClaudeModel implements Model {
  /** Each process takes about 200 MB. */
  static final int MAX_PROCESSES = 6;

  private static final String INSTRUCTIONS_FILE = "instructions.txt";
  private static final List<String> ONE_SHOT =
      List.of(
          "-p",
          "--safe-mode",
          "--tools",
          "",
          "--strict-mcp-config",
          "--disable-slash-commands",
          "--no-session-persistence",
          "--system-prompt-file",
          INSTRUCTIONS_FILE,
          "--input-format",
          "stream-json",
          "--output-format",
          "stream-json",
          "--verbose",
          "--include-partial-messages");

  private final String name;
  private final Program program;
  private final Naming naming;
  private final Slots slots = new Slots(MAX_PROCESSES);

  /** {@code name} is what the settings call this model. */
  public ClaudeModel(String name, Program program, Naming naming) {
    this.name = name;
    this.program = program;
    this.naming = naming;
  }

  @Override
  public Future<Reply> answer(ModelRequest request, Progress progress) {
    return request
        .briefing()
        .prompt()
        .compose(prompt -> slots.run(progress, () -> start(request, prompt, progress)));
  }

  @Override
  public String label(Session session) {
    return naming.label("claude", session);
  }

  @Override
  public String describe() {
    return name
        + " on "
        + program
            .firstSet("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN")
            .map(variable -> "the credential in " + variable)
            .orElse("Claude Code's own login");
  }

  @Override
  public Future<Void> close() {
    return program.close();
  }

  private OneShot start(ModelRequest request, Prompt prompt, Progress progress) {
    OneShot shot =
        new OneShot(
            program,
            progress,
            lines ->
                program.start(
                    arguments(request),
                    variables(request),
                    Map.of(INSTRUCTIONS_FILE, prompt.instructions()),
                    lines));
    shot.ask(message(prompt, request.images()));
    return shot;
  }

  private List<String> arguments(ModelRequest request) {
    List<String> arguments = new ArrayList<>(ONE_SHOT);
    arguments.addAll(List.of("--effort", Thinking.effort(request.thinking())));
    String model = naming.model(request.session());
    if (model != null) {
      arguments.addAll(List.of("--model", model));
    }
    return arguments;
  }

  private static Map<String, String> variables(ModelRequest request) {
    Map<String, String> variables = new HashMap<>();
    // Otherwise an @path in the session or the question sends that file to the model.
    variables.put("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1");
    // One retry lets it renew an expired login.
    variables.put("CLAUDE_CODE_MAX_RETRIES", "1");
    variables.put("CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK", "1");
    if (request.thinking() == Thinking.OFF) {
      variables.put("MAX_THINKING_TOKENS", "0");
    }
    return variables;
  }

  /** One user message. It opens with our own words, since a leading slash would be a command. */
  private static String message(Prompt prompt, List<Image> images) {
    StringBuilder text = new StringBuilder("A side question about this session follows it.\n\n");
    text.append(prompt.head()).append(prompt.tail());
    for (Prompt.Pair pair : prompt.thread()) {
      text.append("\n\nAn earlier side question:\n").append(pair.question());
      text.append("\n\nYour answer to it:\n").append(pair.answer());
    }
    text.append("\n\nThe side question to answer now:\n").append(prompt.question());

    List<Object> content = new ArrayList<>();
    for (Image image : images) {
      var source = Map.of("type", "base64", "media_type", image.mediaType(), "data", image.data());
      content.add(Map.of("type", "image", "source", source));
    }
    content.add(Map.of("type", "text", "text", text.toString()));
    return Json.write(
        Map.of("type", "user", "message", Map.of("role", "user", "content", content)));
  }
}
