import type { Message } from "../../client/protocol.js";

type Step = Omit<Message, "id" | "ts">;

const STEP_MS = 20_000;

function tool(name: string, input: object, output: string, isError = false): Step[] {
  return [
    { role: "tool_call", tool: name, text: JSON.stringify(input) },
    { role: "tool_result", tool: name, text: output, isError },
  ];
}

const STEPS: Step[] = [
  { role: "user", text: "The nightly export skips some orders. Find out why." },
  ...tool(
    "Bash",
    { command: "npm test -- export" },
    "FAIL exports every order: expected 2500 rows, got 2497\n  at test/export.test.ts:41",
    true,
  ),
  ...tool(
    "Read",
    { file_path: "src/export.ts" },
    'const page = await db.query(\n  "SELECT * FROM orders WHERE created_at > $1 ORDER BY created_at LIMIT 500",\n  [last.createdAt],\n);',
  ),
  {
    role: "assistant",
    text: `The export pages by \`created_at\` alone. Orders that share a timestamp across a page boundary are skipped.

A keyset on both columns gives every row its own place:

\`\`\`sql
SELECT * FROM orders
WHERE (created_at, id) > ($1, $2)
ORDER BY created_at, id LIMIT 500
\`\`\``,
  },
  { role: "user", text: "Go ahead, and keep the file format as it is." },
  ...tool(
    "Edit",
    {
      file_path: "src/export.ts",
      old_string: "WHERE created_at > $1 ORDER BY created_at",
      new_string: "WHERE (created_at, id) > ($1, $2) ORDER BY created_at, id",
    },
    "Updated src/export.ts",
  ),
  ...tool("Bash", { command: "npm test -- export" }, "PASS 12 tests"),
  {
    role: "assistant",
    text: "All 2,500 orders are exported now, and the tests pass. The query still needs an index on `(created_at, id)`; I have not written that migration.",
  },
];

/** A made-up session to try sidechat on. It is pushed like any host's. */
export function sampleSession(now = Date.now()) {
  return {
    sessionKey: "push:sample",
    title: "Sample: orders missing from the export",
    running: false,
    messages: STEPS.map((step, index) => ({
      ...step,
      id: `m${index + 1}`,
      ts: now - (STEPS.length - index) * STEP_MS,
    })),
  };
}
