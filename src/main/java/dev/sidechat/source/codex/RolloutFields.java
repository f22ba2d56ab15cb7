package dev.sidechat.source.codex;

import dev.sidechat.source.file.Projection;

/** The fields of a rollout's records that a conversation is made from. */
final class RolloutFields {
  private static final Projection PARTS = Projection.fields("type", "text");
  private static final Projection MCP_REPLY = Projection.fields("isError").with("content", PARTS);

  /** What events and completed items have in common. */
  private static final Projection.Fields ITEM =
      Projection.fields(
              "type",
              "id",
              "call_id",
              "command",
              "aggregated_output",
              "stdout",
              "stderr",
              "exit_code",
              "status",
              "success",
              "changes",
              "server",
              "tool",
              "arguments",
              "invocation",
              "error",
              "kind",
              "agent_thread_id",
              "agent_path",
              "source")
          .with("content", PARTS)
          .with(
              "result",
              Projection.fields("Err", "isError").with("content", PARTS).with("Ok", MCP_REPLY));

  private static final Projection.Fields PAYLOAD =
      ITEM.and("role", "name", "input", "action", "message", "model", "cwd", "num_turns")
          .with("item", ITEM)
          .with("output", Projection.fields("type", "text", "content"))
          .with("images", Projection.COUNT)
          .with("local_images", Projection.COUNT)
          .with(Speech.PROVENANCE, Projection.fields("content_item_kinds"));

  /** In the earliest rollouts a record is the payload itself. */
  static final Projection RECORD =
      PAYLOAD
          .and("timestamp", "ordinal")
          .with("metadata", Projection.fields("compaction_output"))
          .with("payload", PAYLOAD);

  private RolloutFields() {}
}
