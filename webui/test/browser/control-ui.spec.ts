import { rm } from "node:fs/promises";
import { MOST } from "../../app/state/message-window.js";
import { ClaudeTranscript } from "../support/claude-transcript.js";
import { expect, numbered, test } from "../support/fixtures.js";
import { TOKEN } from "../support/server.js";

test("a live session shows folded tools, errors and status, and offers its successor", async ({
  ui,
  server,
}) => {
  const { page } = ui;
  const transcript = new ClaudeTranscript(server.home, "/work/ledger");
  await transcript.user("Balance the books");
  await ui.open(server, transcript.key);
  const list = page.getByRole("navigation");
  await expect(list.getByRole("heading", { name: "ledger" })).toBeVisible();
  await expect(list.getByRole("link", { name: "Balance" })).toContainText(/Claude Code.*just now/);

  await transcript.tool("Read", { file_path: "books.csv" }, "debit,credit");
  await transcript.tool("Bash", { command: "make audit" }, "Exit code 2\nOff by one cent", true);
  await transcript.tool("Bash", { command: "make fix" });
  await expect(ui.transcript).toContainText("Off by one cent");
  await expect(page.locator(".status summary")).toContainText("make fix");
  await expect(ui.transcript).not.toContainText("debit,credit");
  await ui.transcript.getByText("books.csv").click();
  await expect(ui.transcript).toContainText("debit,credit");

  await new ClaudeTranscript(server.home, "/work/elsewhere").user("Unrelated");
  await new ClaudeTranscript(server.home, "/work/ledger").user("Close the year");
  await page.getByRole("link", { name: "Follow" }).click();
  await expect(ui.transcript).toContainText("Close the year");
  await page.goBack();
  await expect(ui.transcript).toContainText("Balance the books");
});

test("an edit unfolds into a diff, and every kind of row has a link", async ({ ui, server }) => {
  const edit = { replace_all: false, file_path: "a.js", old_string: "a\nb", new_string: "a\nc" };
  const sessionKey = await server.push([
    { id: "summary", role: "summary", text: "So far" },
    { id: "orphan", role: "tool_result", text: "Late" },
    { id: "edit", role: "tool_call", tool: "Edit", text: JSON.stringify(edit) },
  ]);
  await ui.open(server, sessionKey);
  for (const id of ["summary", "orphan", "edit"]) {
    await ui.message(id).hover();
    const row = ui.page.locator("sidechat-row", { has: ui.message(id) });
    await row.getByRole("button", { name: "Copy link to message" }).click();
    await expect.poll(() => ui.clipboard()).toContain(`session=${sessionKey}&message=${id}`);
  }
  await ui.message("edit").click();
  await expect(ui.transcript.locator("pre")).toHaveText(["a - b + c"]);
});

test("the status line shows the agent's Markdown as text and code, and a command as it is", async ({
  ui,
  server,
}) => {
  const text = "**Done**, see [the log](https://example.com) for `a_b`.";
  const sessionKey = await server.push([{ id: "said", role: "assistant", text }]);
  await ui.open(server, sessionKey);
  const line = ui.page.locator(".status summary");
  await expect(line).toHaveText("Last said: Done, see the log for a_b.");
  await expect(line.locator("code")).toHaveText("a_b");

  const command = "ls `pwd`/**/a/**";
  const call = { id: "call", role: "tool_call", tool: "Bash", text: JSON.stringify({ command }) };
  await server.call("sessions.append", { sessionKey, messages: [call] });
  await expect(line).toContainText(command);
});

test("50,000 messages slide through a bounded window without losing the reader's place", async ({
  ui,
  server,
}) => {
  const sessionKey = await server.push(numbered(50_000));
  await ui.page.goto(`${server.url}/#token=${TOKEN}&session=${sessionKey}&message=m25000`);
  await expect(ui.message("m25000")).toBeInViewport();

  const ids = ui.transcript.locator("[data-message-id]");
  for (let pages = 0; pages < 9; pages++) {
    const { id, top } = await ui.transcript.evaluate((scroller) => {
      scroller.scrollTo(0, 0);
      const first = scroller.querySelector<HTMLElement>("[data-message-id]");
      return { id: first?.dataset.messageId ?? "", top: first?.getBoundingClientRect().top ?? 0 };
    });
    await expect(ids.first()).not.toHaveAttribute("data-message-id", id);
    expect(Math.abs(((await ui.message(id).boundingBox())?.y ?? 0) - top)).toBeLessThan(2);
  }
  expect(await ids.count()).toBe(MOST);

  await ui.button("Latest").click();
  await expect(ui.message("m50000")).toBeInViewport();
  for (let from = 50_001; from < 50_400; from += 25) {
    await server.call("sessions.append", { sessionKey, messages: numbered(25, from) });
    await expect(ui.message(`m${from + 24}`)).toBeInViewport();
  }
  expect(await ids.count()).toBeLessThanOrEqual(MOST);
  await server.call("sessions.append", { sessionKey, messages: numbered(2000, 50_401) });
  await expect(ui.message("m52400")).toBeInViewport();
});

test("a selection stays put while messages arrive and the session is replaced", async ({
  ui,
  server,
}) => {
  const sessionKey = await server.push(numbered(40));
  await ui.open(server, sessionKey);
  await ui.highlight("number 39");
  await server.call("sessions.append", { sessionKey, messages: numbered(20, 41) });
  await expect(ui.message("m60")).toBeAttached();
  await server.call("sessions.put", { sessionKey, messages: numbered(50) });
  await expect(ui.message("m60")).toHaveCount(0);
  await expect(ui.message("m39")).toBeInViewport();
  await ui.popup.click();
  await expect(ui.part("quote")).toHaveText("number 39");
});

test("a session that does not exist says so, and shows once it does", async ({ ui, server }) => {
  await ui.page.goto(`${server.url}/#token=${TOKEN}&session=push:later`);
  await expect(ui.page.getByRole("main").getByRole("alert")).toContainText("session");
  await server.call("sessions.put", { sessionKey: "push:later", messages: numbered(1) });
  await expect(ui.message("m1")).toBeVisible();
});

test("a session that is deleted while open says so plainly, and shows if it comes back", async ({
  ui,
  server,
  session: sessionKey,
}) => {
  await ui.converse("One");
  await server.call("sessions.delete", { sessionKey });
  await expect(ui.transcript.getByRole("alert")).toContainText("This session is gone");
  await expect(ui.message("ask")).toHaveCount(0);
  await expect(ui.page.locator(".status summary")).toHaveCount(0);
  await expect(ui.thread).toContainText(/Answer 1\.[\s\S]*session was deleted/);
  await ui.ask("Two");
  await expect(ui.part("error")).toContainText("This session is gone");
  await expect(ui.page.getByText("sessions.put")).toHaveCount(0);
  await server.call("sessions.put", { sessionKey, messages: numbered(1) });
  await expect(ui.message("m1")).toBeVisible();
});

test("a session whose file is removed while open is gone too", async ({ ui, server }) => {
  const transcript = new ClaudeTranscript(server.home, "/work/brief");
  await transcript.user("Start");
  await ui.open(server, transcript.key);
  await rm(transcript.path);
  await expect(ui.transcript.getByRole("alert")).toContainText("This session is gone");
});

for (const width of [1000, 820, 390]) {
  test(`Ctrl+K reaches the search at ${width} px with the rail open`, async ({ ui, server }) => {
    await ui.open(server, await server.push(numbered(1)));
    await ui.page.setViewportSize({ width, height: 800 });
    await ui.input.press("Control+k");
    await expect(ui.page.getByRole("searchbox")).toBeFocused();
  });
}

test("the list is searched by the agents' names as it shows them", async ({ ui, server }) => {
  await new ClaudeTranscript(server.home, "/work/farm").user("Quince jam");
  await new ClaudeTranscript(server.home, "/work/farm").user("Quince was pushed");
  await ui.open(server, await server.push(numbered(1), "Quince tart"));
  const links = ui.page.getByRole("navigation").getByRole("link");
  for (const [query, titles] of [
    ["Claude Code quince jam", [/jam/]],
    ["quince Pushed", [/tart/, /was pushed/]],
    ["jam claude co", [/jam/]],
  ] as const) {
    await ui.page.getByRole("searchbox").fill(query);
    await expect(links).toHaveText([...titles]);
  }
});

test("the rail's width and the theme are changed and remembered", async ({ ui, session }) => {
  const { page } = ui;
  const edge = page.getByRole("separator");
  await edge.hover();
  await page.mouse.down();
  await page.mouse.move(840, 400);
  await page.mouse.up();
  await edge.press("ArrowLeft");
  await ui.button("Theme: system").click();
  await ui.button("Theme: light").click();
  await page.reload();
  await expect(page).toHaveTitle(new RegExp(session));
  await expect(ui.rail).toHaveCSS("width", "624px");
  await expect(ui.rail).toHaveCSS("color-scheme", "dark");
});

test("the command box's placeholder fits a phone", async ({ ui, server }) => {
  await ui.page.setViewportSize({ width: 360, height: 800 });
  await ui.open(server, await server.push(numbered(1)));
  const box = ui.page.getByRole("textbox", { name: "Command" });
  const overflow = await box.evaluate((field: HTMLTextAreaElement) => {
    // The size that a touch screen gets.
    field.parentElement?.style.setProperty("font-size", "16px");
    field.value = field.placeholder;
    return field.scrollHeight - field.clientHeight;
  });
  expect(overflow).toBe(0);
});
