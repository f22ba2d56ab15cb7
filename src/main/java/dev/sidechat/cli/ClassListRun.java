package dev.sidechat.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidechat.machine.Environment;
import dev.sidechat.text.Json;
import dev.sidechat.warmup.InstantModel;
import dev.sidechat.warmup.MadeUpSession;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;

/**
 * Uses the server and each command once, so that the JVM lists the classes to archive. {@code
 * bin/class-archive.sh} runs it with an empty environment and a throwaway home.
 */
public final class ClassListRun {
  private static final String CLAUDE_SESSION =
      """
      {"type":"user","uuid":"u","cwd":%s,"timestamp":"2027-01-01T00:00:00.000Z","message":{"content":"Fix the cart."}}
      {"type":"assistant","uuid":"a","parentUuid":"u","message":{"model":"m","content":[{"type":"tool_use","id":"t","name":"Edit","input":{"file_path":"cart.js"}}]}}
      {"type":"user","uuid":"r","parentUuid":"a","message":{"content":[{"type":"tool_result","tool_use_id":"t","content":"Done."}]}}
      """;
  private static final String CODEX_ID = "00000000-0000-7000-8000-000000000000";
  private static final String CODEX_SESSION =
      """
      {"type":"session_meta","payload":{"id":"%s","cwd":"/elsewhere"}}
      {"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","id":"u","content":[{"type":"text","text":"Fix the cart."}]}}}
      """;
  private static final String HOOK_EVENT =
      """
      {"session_id":"s","transcript_path":"/s.jsonl","hook_event_name":"UserPromptSubmit","prompt":"Go on."}""";

  private ClassListRun() {}

  public static void main(String[] args) throws Exception {
    // A person is waiting for their first start, so whatever goes wrong here must end.
    CompletableFuture.delayedExecutor(60, TimeUnit.SECONDS)
        .execute(() -> Runtime.getRuntime().halt(1));
    Map<String, String> env = System.getenv();
    Path project = Files.createDirectories(Environment.claudeDir(env).resolve("projects/p"));
    Files.writeString(
        project.resolve("s.jsonl"),
        CLAUDE_SESSION.formatted(Json.write(Path.of("").toAbsolutePath().toString())));
    Path day = Files.createDirectories(Environment.codexDir(env).resolve("sessions/2027/01/01"));
    Files.writeString(
        day.resolve("rollout-2027-01-01T00-00-00-" + CODEX_ID + ".jsonl"),
        CODEX_SESSION.formatted(CODEX_ID));
    String modelUrl =
        "http://127.0.0.1:" + InstantModel.listen(EventLoops.start()).await().actualPort();

    run(
        "btw",
        "--session",
        "claude:s",
        "--model",
        "anthropic:m",
        "--model-url",
        modelUrl,
        "Which file?");
    Thread server =
        new Thread(
            () ->
                run(
                    "serve",
                    "--port",
                    "0",
                    "--model",
                    "openai:m",
                    "--model-url",
                    modelUrl,
                    "--allow-model",
                    "auto"));
    server.setDaemon(true);
    server.start();
    while (server.isAlive() && ServerAddress.find(Environment.stateDir(env)) == null) {
      Thread.sleep(20);
    }
    callMethods();
    run("btw", "Which file?");
    run("note", "--session", "claude:s", "Keep the name.");
    run("sessions");
    run("token", "--user", "u", "--session", "*");
    System.setIn(new ByteArrayInputStream(HOOK_EVENT.getBytes(UTF_8)));
    run("hook", "--agent", "claude");
    System.exit(0);
  }

  private static void callMethods() {
    MadeUpSession session = new MadeUpSession();
    Link link = Link.open(CommandLine.populateCommand(new AnswerOptions()), (method, params) -> {});
    link.call("sessions.put", Map.of("sessionKey", "push:s", "messages", session.messages(200)))
        .join();
    link.call("server.info", Map.of()).join();
    for (String key : List.of("push:s", "claude:s", "codex:" + CODEX_ID)) {
      for (String method :
          List.of(
              "sessions.watch",
              "sessions.history",
              "sessions.status",
              "notes.list",
              "sidechat.open")) {
        link.call(method, Map.of("sessionKey", key)).join();
      }
      for (String model : List.of("openai:m", "openai:m", "auto")) {
        link.call(
                "sidechat.ask",
                Map.of("sessionKey", key, "question", session.question(), "model", model))
            .join();
      }
    }
  }

  private static void run(String... args) {
    Main.commandLine().execute(args);
  }
}
