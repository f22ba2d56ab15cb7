package dev.sidechat.source.codex;

import static dev.sidechat.source.file.Records.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sidechat.source.file.JsonLines;
import dev.sidechat.source.file.Projection;
import dev.sidechat.source.file.Stamp;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A rollout's first record. Any later {@code session_meta} is a copy of its parent's.
 *
 * @param base where its earlier history is, if it is a fork or follows a rewind
 * @param ownFrom the ordinal at which a sub-agent's copy of its parent's history ends
 */
record Header(boolean ofSubAgent, @Nullable Base base, long ownFrom, boolean hasOrdinals) {
  private static final Projection FIELDS =
      Projection.fields("ordinal")
          .with(
              "payload",
              Projection.fields(
                  "thread_source", "source", "history_base", "subagent_history_start_ordinal"));

  /** The start of another file, up to a record and, which is the same place, up to a byte. */
  record Base(String segmentId, long endOrdinal, long endOffset) {}

  static Header of(Stamp file) throws IOException {
    JsonNode record = JsonLines.first(file, FIELDS);
    JsonNode meta = record.path("payload");
    JsonNode base = meta.path("history_base");
    return new Header(
        text(meta, "thread_source").equals("subagent") || meta.path("source").has("subagent"),
        base.isObject()
            ? new Base(
                text(base, "thread_id"),
                base.path("end_ordinal_exclusive").asLong(Long.MAX_VALUE),
                Math.max(0, base.path("end_byte_offset").asLong(Long.MAX_VALUE)))
            : null,
        meta.path("subagent_history_start_ordinal").asLong(),
        record.has("ordinal"));
  }
}
