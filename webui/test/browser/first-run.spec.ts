import { readFile } from "node:fs/promises";
import { ClaudeTranscript } from "../support/claude-transcript.js";
import { CAUSE, expect, test } from "../support/fixtures.js";
import { TOKEN } from "../support/server.js";

test("a Claude Code session is asked about through a reload, and its file is untouched", async ({
  ui,
  launch,
  model,
}) => {
  const server = await launch();
  const transcript = new ClaudeTranscript(server.home, "/work/shop");
  await transcript.user("Why do French users see English prices?");
  await transcript.assistant(`${CAUSE} I will add it.`);
  await new ClaudeTranscript(server.home, "/work/blog").user("Fix the feed");
  const bytes = await readFile(transcript.path);

  await ui.page.goto(await server.run("url"));
  await ui.page.getByRole("link", { name: "French users" }).click();
  await ui.highlight(CAUSE);
  await ui.popup.click();
  const stream = model.stream();
  await ui.page.keyboard.type("Which cache?\n");
  await stream.say("The **price** cache, ");
  await expect(ui.part("answer").locator("strong")).toHaveText("price");

  await ui.page.reload();
  await expect(ui.part("question")).toHaveText(`${CAUSE} Which cache?`);
  await stream.say("in Redis.");
  await stream.end();
  await expect(ui.part("answer")).toHaveText("The price cache, in Redis.");
  expect(model.requests).toHaveLength(1);

  await ui.button("Clear side chat").click();
  await expect(ui.part("exchange")).toHaveCount(0);
  await expect.poll(() => server.questions(transcript.key)).toEqual([]);
  expect(await readFile(transcript.path)).toEqual(bytes);
});

test("with no sessions it says where it looked, and the sample is a session like any other", async ({
  ui,
  launch,
  model,
}) => {
  const server = await launch();
  await ui.page.goto(`${server.url}/#token=${TOKEN}`);
  await expect(ui.page.getByRole("main")).toContainText(".claude");
  await ui.button("Try a sample session").click();
  await expect(ui.transcript).toContainText("The nightly export");
  await ui.button("What’s left?").click();
  await expect(ui.part("answer")).toHaveText("Answer 1.");
  expect(model.requests[0]).toContain("I have not written that migration");
});

test("the token leaves the address at once, and a stale link does not replace it", async ({
  ui,
  server,
  session,
}) => {
  const { page } = ui;
  expect(page.url()).toBe(`${server.url}/#session=${session}`);
  await page.goto(`${server.url}/#token=stale`);
  await expect(page.getByRole("heading")).toHaveText("That token was refused");
  expect(page.url()).not.toContain("stale");
  await page.reload();
  await expect(ui.transcript).toContainText(CAUSE);
});

test("without a token it says how to get one, and takes a pasted address", async ({
  ui,
  server,
}) => {
  await ui.page.goto(server.url);
  await expect(ui.page.getByRole("main")).toContainText("sidechat url");
  await ui.page.getByLabel("Address or token").fill(`${server.url}/#token=${TOKEN}`);
  await ui.button("Connect").click();
  await expect(ui.page.getByRole("navigation")).toBeVisible();
});
