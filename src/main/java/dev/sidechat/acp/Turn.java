package dev.sidechat.acp;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;

/** A prompt that the agent has not finished with. */
final class Turn {
  /** Whether notes were put before the prompt. */
  final boolean amended;

  /** The ids of those that the agent had not been given before. */
  final Set<String> newNotes;

  private boolean answered;

  Turn(boolean amended, Set<String> newNotes) {
    this.amended = amended;
    this.newNotes = newNotes;
  }

  void agentAnswers() {
    answered = true;
  }

  /**
   * Whether the prompt stays in the agent's history. A turn that is cancelled or fails before any
   * answer may never have begun, and a note is better sent twice than lost.
   */
  boolean wasKept(JsonNode response) {
    return switch (response.at("/result/stopReason").asText()) {
      case "refusal" -> false;
      case "cancelled", "" -> answered;
      default -> true;
    };
  }
}
