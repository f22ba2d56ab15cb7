import { sampleSession } from "../../app/state/sample.js";
import { ClaudeTranscript } from "./claude-transcript.js";
import { expect } from "./fixtures.js";
import type { ScriptedModel } from "./scripted-model.js";
import { type Server, TOKEN } from "./server.js";
import type { Ui } from "./ui.js";

const SENTENCE = "Orders that share a timestamp across a page boundary are skipped.";

const ANSWER = `Each page starts **after** the last \`created_at\` it saw [#5]. If orders 500 and 501 have the same timestamp, the next page begins past both, and 501 is never read.

- The test lost 3 of 2,500 rows that way [#3]
- The new condition breaks the tie by \`id\` [#8]

\`\`\`sql
WHERE (created_at, id) > ($1, $2)
\`\`\``;

const OTHERS = [
  ["/work/docs-site", "Move the guides to the new theme"],
  ["/work/billing", "Why is the invoice total off by a cent?"],
  ["/work/billing", "Upgrade the PDF library"],
  ["/work/storefront", "Add a size filter to search"],
] as const;

/** Walks a new server's page through every state that it has, calling `visit` in each. */
export async function walkStates(
  { ui, server, model }: { ui: Ui; server: Server; model: ScriptedModel },
  visit: (state: string) => Promise<void>,
): Promise<void> {
  const { page } = ui;
  const seen = async (state: string, sign: string) => {
    await expect(page.getByText(sign).filter({ visible: true }).first()).toBeVisible();
    await visit(state);
  };

  await page.goto(`${server.url}/#token=wrong`);
  await seen("wrong-token", "That token was refused");
  await page.goto(`${server.url}/#token=${TOKEN}`);
  await seen("no-sessions", "No sessions yet");

  await writeSessions(server.home);
  await seen("sessions", "The nightly export");
  await page.getByRole("link", { name: "The nightly export" }).click();
  await expect(ui.transcript).toContainText(SENTENCE);
  await ui.transcript.getByText(SENTENCE).scrollIntoViewIfNeeded();
  await ui.highlight(SENTENCE);
  await seen("selection", "Ask in side chat");

  await ui.popup.click();
  await page.keyboard.type("How exactly does that lose rows?");
  await seen("quote", "Ask without interrupting");

  const stream = model.stream();
  await page.keyboard.press("Enter");
  await stream.say(ANSWER.slice(0, 120));
  await ui.ask("What’s left?");
  await seen("streaming", "Waiting its turn");

  model.answer("One thing: the index on `(created_at, id)` has no migration yet [#12].");
  await stream.say(ANSWER.slice(120));
  await stream.end();
  await expect(ui.part("meta")).toHaveCount(2);
  await visit("answered");

  await ui.button("Send to agent as note").last().click();
  await ui.button("Send to agent").click();
  await seen("notes", "not delivered yet");

  await ui.button("Side chat").click();
  model.refuse(429, "Slow down.", { "retry-after": "300" });
  await ui.ask("Is the old export still correct?");
  await ui.pasteImage();
  await seen("failed", "Retry in");

  await ui.ask("/help");
  await ui.input.fill("/");
  await seen("commands", "Show commands and keys");

  await ui.input.fill("");
  await ui.button("Dismiss").click();
  await ui.button("Remove image 1").click();
  await ui.button("Show message #3").click();
  await page.locator(".status summary").click();
  await seen("citation", "Last error");

  if (!(await ui.rail.isVisible())) await ui.button("Toggle side chat").click();
  await server.kill();
  await seen("offline", "Can’t reach sidechat");
  await server.resume();
  await seen("restarted", "sidechat restarted");
  await ui.button("Clear side chat").click();
  await seen("cleared", "Ask without interrupting");
}

async function writeSessions(home: string): Promise<void> {
  for (const [cwd, task] of OTHERS) {
    const other = new ClaudeTranscript(home, cwd);
    await other.user(task);
    await other.assistant("Done.");
  }
  const transcript = new ClaudeTranscript(home, "/work/storefront");
  const steps = sampleSession().messages;
  for (const [index, { role, text, tool = "" }] of steps.entries()) {
    const result = steps[index + 1];
    if (role === "user" || role === "assistant") await transcript[role](text);
    if (role === "tool_call") {
      await transcript.tool(tool, JSON.parse(text), result?.text, result?.isError);
    }
  }
}
