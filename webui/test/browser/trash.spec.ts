import { DIALOGUE, expect, test } from "../support/fixtures.js";
import { Ui } from "../support/ui.js";

test.beforeEach(async ({ ui, server, session }) => {
  await ui.converse("One");
  expect(await server.questions(session)).toEqual(["One"]);
  await ui.stopTime();
  await ui.button("Clear side chat").click();
  await expect(ui.part("exchange")).toHaveCount(0);
});

test("the trash can be undone", async ({ ui, server, session }) => {
  await ui.button("Undo").click();
  await ui.converse("Two");
  expect(await server.questions(session)).toEqual(["One", "Two"]);
});

test("the trash is emptied before the next question", async ({ ui, server, session, model }) => {
  await ui.converse("Two");
  expect(await server.questions(session)).toEqual(["Two"]);
  expect(model.requests[1]).not.toContain("Answer 1.");
});

test("the trash is emptied by a reload", async ({ ui, server, session }) => {
  await ui.page.reload();
  await expect(ui.part("starters")).toBeVisible();
  await expect.poll(() => server.questions(session)).toEqual([]);
});

test("the trash does not take what another tab asks meanwhile", async ({ ui, server, session }) => {
  await server.call("sidechat.ask", { sessionKey: session, question: "Two" });
  await expect(ui.part("question")).toHaveText(["One", "Two"]);
  await expect(ui.button("Undo")).toBeHidden();
});

test("the trash is emptied in every tab once the time for an undo has passed", async ({
  ui,
  server,
  session,
}) => {
  const other = new Ui(await ui.page.context().newPage());
  await other.open(server, session);
  await expect(other.part("question")).toHaveText("One");
  await ui.page.bringToFront();
  await ui.button("Undo").focus();
  await ui.page.clock.runFor(6000);
  await expect(other.part("starters")).toBeVisible();
  await expect(ui.input).toBeFocused();
});

test("the trash is emptied by a switch of session", async ({ ui, server, session }) => {
  await ui.open(server, await server.push(DIALOGUE));
  await expect.poll(() => server.questions(session)).toEqual([]);
  await expect(ui.button("Undo")).toBeHidden();
});
