import { setTimeout as sleep } from "node:timers/promises";
import { CAUSE, DIALOGUE, expect, test } from "../support/fixtures.js";
import { TOKEN } from "../support/server.js";

test("exchanges and the draft survive a switch and a reload, and stay with their session", async ({
  ui,
  server,
  session,
}) => {
  await ui.converse("One");
  await ui.converse("Two");
  await ui.highlight(CAUSE);
  await ui.popup.click();
  await ui.input.fill("Half a thought");
  await ui.open(server, await server.push(DIALOGUE));
  await expect(ui.part("starters")).toBeVisible();
  await expect(ui.input).toHaveValue("");

  await ui.open(server, session);
  await expect(ui.input).toHaveValue("Half a thought");
  await ui.page.reload();
  await expect(ui.part("question")).toHaveText(["One", "Two"]);
  await expect(ui.part("quote")).toHaveText(CAUSE);
  await expect(ui.input).toHaveValue("Half a thought");
});

test("questions typed during an answer wait their turn, also through a reload", async ({
  ui,
  server,
  session,
  model,
}) => {
  const stream = model.stream();
  for (const question of ["One", "Two", "Three"]) await ui.ask(question);
  await stream.say("Slowly");
  await ui.page.reload();
  await expect(ui.thread.getByText("Waiting its turn")).toHaveCount(2);
  await stream.end();
  await expect(ui.part("answer")).toHaveText(["Slowly", "Answer 2.", "Answer 3."]);
  expect(await server.questions(session)).toEqual(["One", "Two", "Three"]);
  expect(await server.notes(session)).toEqual([]);
  expect((await server.call("sessions.history", { sessionKey: session })).total).toBe(2);
});

test("questions that wait are sent in their turn while another session is open", async ({
  ui,
  server,
  session,
  model,
}) => {
  const stream = model.stream();
  for (const question of ["One", "Two", "Three"]) await ui.ask(question);
  await stream.say("Slowly");
  const other = await server.push(DIALOGUE);
  for (const key of [other, session, other]) await ui.open(server, key);
  await stream.end();
  await expect.poll(() => server.questions(session)).toEqual(["One", "Two", "Three"]);
  expect(await server.questions(other)).toEqual([]);
  await ui.open(server, session);
  await expect(ui.part("answer")).toHaveText(["Slowly", "Answer 2.", "Answer 3."]);
});

test("a dropped socket resumes the answer once, sends what waited, and leaves the focus alone", async ({
  ui,
  server,
  relay,
  model,
}) => {
  const sessionKey = await server.push(DIALOGUE);
  await ui.open(relay, sessionKey);
  const stream = model.stream();
  await ui.ask("One");
  await stream.say("Before, ");
  await expect(ui.part("answer")).toHaveText("Before,");

  relay.cut();
  await expect(ui.rail).toContainText("Can’t reach sidechat");
  await ui.ask("Two");
  const box = ui.page.getByRole("textbox", { name: "Command" });
  await box.focus();
  await stream.say("during, ");
  await server.call("sessions.append", {
    sessionKey,
    messages: [{ id: "missed", role: "user", text: "Hello?" }],
  });
  relay.mend();
  await expect(ui.part("answer")).toHaveText("Before, during,");
  await stream.say("after.");
  await stream.end();
  await expect(ui.part("answer")).toHaveText(["Before, during, after.", "Answer 2."]);
  await expect(ui.message("missed")).toBeVisible();
  expect(model.requests).toHaveLength(2);
  await expect(box).toBeFocused();
});

test("a retry pressed while offline is carried out once the page is back", async ({
  ui,
  server,
  relay,
  model,
}) => {
  await ui.open(relay, await server.push(DIALOGUE));
  model.refuse(401, "Bad key.");
  await ui.ask("Why?");
  await expect(ui.button("Retry")).toBeVisible();
  relay.cut();
  await expect(ui.rail).toContainText("Can’t reach sidechat");
  await ui.button("Retry").click();
  relay.mend();
  await expect(ui.part("exchange")).toHaveText([/Why\?\s+Answer 2\./]);
});

test("a socket that falls silent is replaced, and the question sent into it is asked", async ({
  ui,
  server,
  relay,
}) => {
  await ui.page.clock.install();
  await ui.open(relay, await server.push(DIALOGUE));
  await expect(ui.part("starters")).toBeVisible();
  let replaced = false;
  ui.page.on("websocket", () => {
    replaced = true;
  });
  relay.silence();
  await ui.ask("Anyone?");
  await expect.poll(async () => replaced || ui.page.clock.fastForward(10_000)).toBe(true);
  await expect(ui.part("answer")).toHaveText("Answer 1.");
});

test("after a restart the old text stays, says why, and can be asked again", async ({
  ui,
  launch,
  model,
}) => {
  const server = await launch();
  const sessionKey = await server.push(DIALOGUE);
  await ui.open(server, sessionKey);
  const stream = model.stream();
  await ui.ask("Why?");
  await stream.say("Because");
  await expect(ui.part("answer")).toHaveText("Because");
  await server.kill();
  await server.resume();
  await expect(ui.thread).toContainText(/Because[\s\S]*Interrupted[\s\S]*sidechat restarted/);

  await server.call("sessions.put", { sessionKey, messages: DIALOGUE });
  await ui.page.reload();
  await ui.button("Ask again").click();
  await expect(ui.part("answer")).toHaveText(["Because", "Answer 2."]);
});

test("a thread on screen never expires; one left behind stays readable and says so", async ({
  ui,
  launch,
  model,
}) => {
  const server = await launch("--idle-expiry", "200ms");
  const [first, second] = [await server.push(DIALOGUE), await server.push(DIALOGUE)];
  const outlastExpiry = () => sleep(1500);
  await ui.open(server, first);
  await ui.converse("One");
  await outlastExpiry();
  await ui.converse("Two");
  expect(model.requests[1]).toContain("Answer 1.");

  await ui.open(server, second);
  await expect(ui.part("starters")).toBeVisible();
  await outlastExpiry();
  await ui.open(server, first);
  await expect(ui.thread).toContainText(/Answer 2\.[\s\S]*expired/);
  await ui.converse("Three");
  expect(await server.questions(first)).toEqual(["Three"]);
});

test("a reset of the session keeps the old thread readable", async ({ ui, server, session }) => {
  await ui.converse("One");
  await server.call("sessions.reset", { sessionKey: session });
  await expect(ui.thread).toContainText(/Answer 1\.[\s\S]*session was reset, so/);
  await expect(ui.transcript).toContainText("no messages yet");
});

test("images too large for the tab's storage survive a reload, in the draft and while they wait", async ({
  ui,
  session,
  server,
  model,
}) => {
  const stream = model.stream();
  await ui.ask("One");
  for (const text of ["What is this?\n", "Half a thought"]) {
    await ui.pasteImage(4_500_000);
    await expect(ui.rail.getByAltText("Image 1")).toBeVisible();
    await ui.input.pressSequentially(text);
  }
  await expect.poll(() => ui.storedImages()).toBe(2);
  await ui.page.reload();
  await expect(ui.rail.getByAltText("Image 1")).toBeVisible();
  await expect(ui.input).toHaveValue("Half a thought");

  await stream.say("Done.");
  await stream.end();
  await expect(ui.part("answer")).toHaveText(["Done.", "Answer 2."]);
  expect(model.requests[1]?.length).toBeGreaterThan(6_000_000);
  expect(await server.questions(session)).toEqual(["One", "What is this?"]);
  await ui.button("Remove image 1").click();
  await expect.poll(() => ui.storedImages()).toBe(0);
});

test("what was written before the page ever connected is all there once it does", async ({
  ui,
  server,
  model,
}) => {
  let reachable = false;
  await ui.page.routeWebSocket(/rpc/, (socket) =>
    reachable ? socket.connectToServer() : socket.close(),
  );
  const session = await server.push(DIALOGUE);
  await ui.page.goto(`${server.url}/#token=${TOKEN}&session=${session}`);
  await ui.ask("x".repeat(70_000));
  await ui.pasteImage(4_500_000);
  await expect(ui.rail.getByAltText("Image 1")).toBeVisible();
  await ui.ask("What is this?");
  await expect.poll(() => ui.storedImages()).toBe(1);
  await ui.page.goto("about:blank");
  reachable = true;
  await ui.open(server, session);
  await expect(ui.part("answer")).toHaveText("Answer 1.");
  expect(model.requests[0]).toContain("data:image/png;base64,iVBOR");
  await expect(ui.rail.getByRole("alert")).toContainText("over the limit of 64 KiB");
  await expect(ui.input).toHaveValue("x".repeat(70_000));
});

test("where the browser stores no images, a reload says so and loses no text", async ({
  ui,
  server,
  model,
}) => {
  await ui.page.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: null }));
  await ui.open(server, await server.push(DIALOGUE));
  model.stream();
  await ui.ask("One");
  for (const text of ["What is this?\n", "Half a thought"]) {
    await ui.pasteImage();
    await expect(ui.rail.getByAltText("Image 1")).toBeVisible();
    await ui.input.pressSequentially(text);
  }
  await ui.page.reload();
  await expect(ui.rail.getByRole("alert")).toHaveText([/keep its images/, /this draft’s images/]);
  await ui.button("Edit").click();
  await expect(ui.input).toHaveValue("Half a thought\n\nWhat is this?");
  await ui.button("Stop").click();
});
