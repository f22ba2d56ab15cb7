import type { Limits, Question } from "../../client/protocol.js";
import { byteLength, size } from "../../ui/format.js";

/** Room for the JSON-RPC envelope around a question. */
const ENVELOPE_BYTES = 2048;

/** Names the limit that a question passes. An oversized message would close the socket. */
export function overLimit(question: Question, limits: Limits): string | undefined {
  const parts = [
    ["The question is", question.question, limits.questionBytes],
    ["The quote is", question.selection?.text ?? "", limits.selectionBytes],
    [
      "With its images the question is",
      JSON.stringify(question),
      limits.messageBytes - ENVELOPE_BYTES,
    ],
  ] as const;
  for (const [subject, text, limit] of parts) {
    const bytes = byteLength(text);
    if (bytes > limit) return `${subject} ${size(bytes)}, over the limit of ${size(limit)}.`;
  }
  return (question.images?.length ?? 0) > limits.images
    ? `A question can have at most ${limits.images} images.`
    : undefined;
}
