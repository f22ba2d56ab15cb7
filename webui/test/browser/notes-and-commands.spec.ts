import { commands, parseCommand } from "../../ui/commands.js";
import { ClaudeTranscript } from "../support/claude-transcript.js";
import { DIALOGUE, expect, test } from "../support/fixtures.js";

test("an answer becomes a note only as edited and confirmed, once", async ({
  ui,
  server,
  session,
  model,
}) => {
  model.answer("Flush the CDN too [#2].");
  await ui.converse("Anything missing?");
  await ui.button("Send to agent as note").click();
  const editor = ui.rail.getByLabel("Note for the agent");
  await expect(editor).toHaveValue("Flush the CDN too.");
  await editor.fill("x".repeat(3000));
  await expect(ui.button("Send to agent")).toBeDisabled();
  await editor.fill("Flush the CDN first.");
  expect(await server.notes(session)).toEqual([]);

  await ui.button("Send to agent").dblclick({ force: true });
  await expect(ui.part("notes")).toContainText(/added just now ·\s+not delivered yet/);
  expect(await server.notes(session)).toEqual(["Flush the CDN first."]);

  await server.call("notes.deliver", { sessionKey: session });
  await expect(ui.part("notes")).toContainText("delivered just now");
  await ui.button("Remove note 1").click();
  await expect(ui.part("notes")).toContainText("No notes");
  expect(await server.notes(session)).toEqual([]);
});

test("neither /note nor opening the rail puts the focus in the note editor", async ({
  ui,
  server,
  session,
}) => {
  const { keyboard } = ui.page;
  await ui.page.getByRole("textbox", { name: "Command" }).pressSequentially("/note Use tabs\n");
  await expect(ui.part("notes")).toBeFocused();
  await keyboard.press("Escape");
  await keyboard.press("Control+Shift+S");
  await expect(ui.input).toBeFocused();

  await keyboard.type("/note list\n");
  await expect(ui.part("notes")).toBeFocused();
  await keyboard.press("Escape");
  await ui.page.locator("sidechat-rail").evaluate((rail) => rail.setAttribute("open", ""));
  await expect(ui.input).toBeVisible();
  expect(await server.notes(session)).toEqual(["Use tabs"]);
});

test("the notes panel says when no hook is installed", async ({ ui, server }) => {
  const transcript = new ClaudeTranscript(server.home, "/work/hookless");
  await transcript.user("Start");
  await ui.open(server, transcript.key);
  await ui.ask("/note Use tabs");
  await expect(ui.part("notes")).toContainText("Use tabs");
  await expect(ui.rail).toContainText("hook");
});

test("commands complete, and /btw and /side ask in the thread", async ({ ui, server, session }) => {
  await ui.input.fill("/");
  await expect(ui.rail.getByRole("listbox").getByRole("option")).toHaveText([
    /btw/,
    /side/,
    /note/,
    /help/,
  ]);
  await ui.input.press("ArrowDown");
  await ui.input.press("Tab");
  await ui.page.keyboard.type("One\n");
  await ui.ask("/help");
  await expect(ui.rail).toContainText("Commands and keys");
  await ui.ask("/btw");
  await expect(ui.rail.getByRole("alert")).toContainText("Type a question");

  await ui.input.fill("");
  await ui.page.keyboard.press("Control+Shift+S");
  await expect(ui.rail).toBeHidden();
  await ui.page.getByRole("textbox", { name: "Command" }).pressSequentially("/BTW Two\n");
  await expect(ui.input).toBeFocused();
  await ui.converse("/etc/hosts is what?");
  expect(await server.questions(session)).toEqual(["One", "Two", "/etc/hosts is what?"]);
});

test("a mistyped command stays in its box, and a path is asked about", async ({
  ui,
  server,
  session,
}) => {
  const box = ui.page.getByRole("textbox", { name: "Command" });
  for (const field of [ui.input, box]) {
    await field.pressSequentially("/notes we target 18\n");
    await expect(field).toHaveValue("/notes we target 18");
  }
  await expect(ui.page.getByRole("alert")).toHaveText([/no such command/, /no such command/]);
  await ui.converse("/tmp is full, why?");
  expect(await server.questions(session)).toEqual(["/tmp is full, why?"]);
});

test("a note that is refused goes back to the draft", async ({ ui, session, server }) => {
  const line = `/note ${"x".repeat(3000)}`;
  const box = ui.page.getByRole("textbox", { name: "Command" });
  await box.fill(line);
  await box.press("Enter");
  await expect(ui.input).toHaveValue(line);
  await expect(ui.rail.getByRole("alert")).toContainText("note");
  expect(await server.notes(session)).toEqual([]);
});

test("/btw leaves a note where the server says so", async ({ ui, launch, model }) => {
  const server = await launch("--btw", "note");
  const session = await server.push(DIALOGUE);
  await ui.open(server, session);
  await ui.ask("/btw use tabs");
  await expect.poll(() => server.notes(session)).toEqual(["use tabs"]);
  expect(model.requests).toEqual([]);
});

test("the page tells commands from other text as the server does", async ({ server }) => {
  const names = (await server.call("commands.list", {})).commands.map(({ name }) => name);
  expect(
    commands()
      .map(({ name }) => name)
      .sort(),
  ).toEqual(names.toSorted());
  const forms = (name: string) => [
    `/${name}`,
    `\uFEFF /${name.toUpperCase()}\u00A0a\r\nb `,
    `/${name}s`,
    `/${name}: a`,
    `a /${name}`,
  ];
  for (const line of names.flatMap(forms)) {
    const onPage = parseCommand(line) ?? { kind: "none", text: line };
    expect(onPage, line).toEqual(await server.call("commands.parse", { line }));
  }
});
