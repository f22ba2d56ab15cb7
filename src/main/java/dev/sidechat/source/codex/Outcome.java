package dev.sidechat.source.codex;

import static dev.sidechat.source.file.Records.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.source.file.Records;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a tool gave back, without the timings and counts that Codex puts around it. */
record Outcome(String output, boolean failed) {
  private static final String OUTPUT = "Output:\n";
  private static final int HEADER_CHARACTERS = 400;
  private static final Pattern HEADER =
      Pattern.compile("Chunk ID: |Wall time|Exit code: |Script (completed|failed)");
  private static final Pattern EXIT_CODE =
      Pattern.compile("(?m)^(?:Exit code: |Process exited with code )(-?\\d{1,9})$");
  private static final Pattern REFUSAL =
      Pattern.compile(
          "(apply_patch verification|exec_command|write_stdin|Script) failed|failed (to parse function arguments|in sandbox)"
              + "|(exec command|patch) rejected|execution error|unsupported call");

  /** From the text that the model was given. */
  static Outcome ofOutput(String text) {
    if (text.startsWith("{\"output\"")) {
      JsonNode wrapped = Records.object(text);
      if (wrapped.has("metadata")) {
        return ofExit(wrapped.path("metadata").path("exit_code").asInt(), text(wrapped, "output"));
      }
    }
    boolean refused = REFUSAL.matcher(text).lookingAt();
    int headerEnd = HEADER.matcher(text).lookingAt() ? text.indexOf(OUTPUT) : -1;
    if (headerEnd < 0 || headerEnd > HEADER_CHARACTERS) {
      return new Outcome(text, refused);
    }
    String header = text.substring(0, headerEnd);
    String body = text.substring(headerEnd + OUTPUT.length());
    Matcher exit = EXIT_CODE.matcher(header);
    if (exit.find()) {
      return ofExit(Integer.parseInt(exit.group(1)), body);
    }
    if (header.contains("Process running")) {
      return new Outcome("Still running. Output so far:\n" + body, false);
    }
    // A patch that went through the shell has its own header inside the shell's.
    return header.startsWith("Wall time") && body.startsWith("Exit code: ")
        ? ofOutput(body)
        : new Outcome(body, refused);
  }

  /** From Codex's own report of a finished command or patch. */
  static Outcome ofProcess(JsonNode report) {
    String output = text(report, "aggregated_output");
    Outcome exit =
        ofExit(
            report.path("exit_code").asInt(),
            output.isEmpty()
                ? Records.join(List.of(text(report, "stdout"), text(report, "stderr")))
                : output);
    return new Outcome(exit.output, exit.failed || saysFailed(report));
  }

  static Outcome ofMcp(JsonNode report) {
    JsonNode result = report.path("result");
    JsonNode reply = result.has("Ok") ? result.path("Ok") : result;
    String error = text(result, "Err") + text(report.path("error"), "message");
    return new Outcome(
        error.isEmpty() ? Speech.of(reply.path("content")).display() : error,
        !error.isEmpty() || reply.path("isError").booleanValue() || saysFailed(report));
  }

  private static Outcome ofExit(int code, String output) {
    return new Outcome(code == 0 ? output : "Exit code " + code + "\n" + output, code != 0);
  }

  private static boolean saysFailed(JsonNode report) {
    String status = text(report, "status");
    return status.equals("failed")
        || status.equals("declined")
        || !report.path("success").asBoolean(true);
  }
}
