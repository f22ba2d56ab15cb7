/** Stands in for `codex app-server` and for an ACP agent, and answers at once. */
import { createInterface } from "node:readline";

const send = (frame: object) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...frame })}\n`);

const RESULTS: Record<string, object> = {
  initialize: { protocolVersion: 1, agentCapabilities: {} },
  "session/new": { sessionId: "bench" },
  "session/prompt": { stopReason: "end_turn" },
  "thread/start": { thread: { id: "bench" } },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === "session/prompt") {
    // The prompt is the number of updates to send.
    const update = {
      sessionUpdate: "agent_message_chunk",
      content: { type: "text", text: "word " },
    };
    for (let left = Number(params.prompt[0].text); left > 0; left--) {
      send({ method: "session/update", params: { sessionId: "bench", update } });
    }
  }
  if (id !== undefined) send({ id, result: RESULTS[method] ?? {} });
  if (method === "turn/start") {
    const about = { threadId: "bench", turn: { id: "turn", status: "completed" } };
    send({ method: "item/agentMessage/delta", params: { ...about, delta: "An answer." } });
    send({ method: "turn/completed", params: about });
  }
}
