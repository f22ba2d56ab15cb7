import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { DIALOGUE, expect, numbered, test } from "../support/fixtures.js";
import { TOKEN } from "../support/server.js";

test.describe("in a short session", () => {
  test.beforeEach(({ page, session }) => expect(page).toHaveTitle(`${session} · sidechat`));

  test("an answer shows its phase, then Markdown, code and what it rests on", async ({
    ui,
    model,
  }) => {
    const search = model.stream();
    const stream = model.stream();
    await ui.ask("How?");
    await search.delta({ reasoning_content: "Hmm." });
    await expect(ui.thread).toContainText("Thinking…");
    const call = { name: "search_session", arguments: '{"query":"cache"}' };
    await search.delta({ tool_calls: [{ index: 0, id: "c", type: "function", function: call }] });
    await search.end("tool_calls");
    await expect(ui.thread).toContainText("Searching the session…");
    await stream.say("Keep `**/*.java` &amp; snake_case_name:\n\n```java\nreturn key + locale;");
    await expect(ui.part("answer").locator("p")).toHaveText("Keep **/*.java & snake_case_name:");
    await expect(ui.part("code").locator(".hljs-keyword")).toHaveText("return");
    await stream.say("\n```");
    await stream.end();
    await expect(ui.part("meta")).toHaveText(
      /small · 2,408 tokens in, 174 out\s+saw 2 of 2 messages, as of \d/,
    );
    await ui.button("Copy code").click();
    expect(await ui.clipboard()).toBe("return key + locale;");
  });

  test("Stop hangs up on the model, keeps the text, and frees the thread", async ({
    ui,
    model,
  }) => {
    const stream = model.stream();
    await ui.ask("Tell me everything");
    await stream.say("First, ");
    await expect(ui.part("answer")).toHaveText("First,");
    await ui.button("Stop").click();
    await stream.abandoned();
    await expect(ui.part("error")).toContainText("Stopped");
    await expect(ui.input).toBeFocused();
    await ui.converse("Be brief");
    await expect(ui.part("answer")).toHaveText(["First,", "Answer 2."]);
  });

  test("the focus stays in the rail when Stop goes away under it", async ({ ui, model }) => {
    const stream = model.stream();
    await ui.ask("Why?");
    await stream.say("Because.");
    await ui.button("Stop").focus();
    await stream.end();
    await expect(ui.input).toBeFocused();
  });

  test("a failure names its cause, counts down, and is retried in place", async ({ ui, model }) => {
    await ui.page.clock.install();
    model.refuse(429, "Slow down.", { "retry-after": "600" });
    await ui.ask("Why?");
    await expect(ui.part("error")).toContainText(/429|rate/i);
    await expect(ui.button(/Retry in \d+ min/)).toBeDisabled();
    await ui.page.clock.setSystemTime(Date.now() + 3_600_000);
    await ui.button("Retry").click();
    await expect(ui.part("answer")).toHaveText("Answer 2.");
    await expect(ui.part("exchange")).toHaveCount(1);
    await expect(ui.part("error")).toHaveCount(0);
  });

  test("a long text or an image arrives whole, or is refused with the draft kept", async ({
    ui,
    model,
  }) => {
    const tooLong = "x".repeat(300_000);
    await ui.ask(tooLong);
    await expect(ui.rail.getByRole("alert")).toContainText("over the limit of 64 KiB");
    await expect(ui.input).toHaveValue(tooLong);

    await ui.pasteImage(13_000_000);
    await expect(ui.rail.getByRole("alert")).toContainText("shot.png was not added");
    await ui.pasteImage();
    await expect(ui.rail.getByAltText("Image 1")).toBeVisible();
    await expect.poll(() => ui.storedImages()).toBe(1);
    await ui.page.reload();
    await expect(ui.rail.getByAltText("Image 1")).toBeVisible();
    await expect(ui.input).toHaveValue(tooLong);

    const long = `${"dictated words ".repeat(1400)}end`;
    model.refuse(401, "Bad key.");
    await ui.ask(long);
    await ui.button("Retry").click();
    await expect(ui.part("answer")).toHaveText("Answer 2.");
    expect(model.requests[1]).toContain(long);
    expect(model.requests[1]).toContain("data:image/png;base64,iVBOR");
  });

  test("a long answer follows its end unless the reader scrolled up, and copies whole", async ({
    ui,
    model,
  }) => {
    await ui.page.setViewportSize({ width: 1440, height: 400 });
    const lines = Array.from({ length: 300 }, (_, index) => `Line ${index + 1}.\n\n`);
    const line = (number: number) => ui.thread.getByText(`Line ${number}.`);
    const top = () => ui.thread.evaluate((thread) => thread.scrollTop);
    const stream = model.stream();
    await ui.ask("Count");
    await stream.say(lines.slice(0, 100).join(""));
    await expect(line(100)).toBeInViewport();

    await ui.thread.evaluate((thread) => thread.scrollBy(0, -300));
    const held = await top();
    await stream.say(lines.slice(100, 200).join(""));
    await expect(line(200)).toBeAttached();
    expect(await top()).toBe(held);

    await ui.thread.evaluate((thread) => thread.scrollTo(0, thread.scrollHeight));
    await expect(ui.rail.getByRole("button", { name: "Latest" })).toBeHidden();
    await stream.say(lines.slice(200).join(""));
    await expect(line(300)).toBeInViewport();

    await ui.thread.evaluate((thread, to) => thread.scrollTo(0, to), held);
    await stream.end();
    await expect(ui.part("meta")).toBeAttached();
    expect(await top()).toBe(held);
    await ui.button("Copy answer").click();
    expect((await ui.clipboard()).trim()).toBe(lines.join("").trim());
  });

  test("the Enter that picks an IME candidate sends nothing", async ({ ui, server, session }) => {
    await ui.input.fill("日本語");
    await ui.input.dispatchEvent("keydown", { key: "Enter", isComposing: true });
    await ui.input.dispatchEvent("compositionend");
    await ui.input.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
    await expect(ui.input).toHaveValue("日本語");
    await ui.input.press("Enter");
    await expect(ui.part("answer")).toBeVisible();
    expect(await server.questions(session)).toEqual(["日本語"]);
  });
});

test("a question says that it is reading history until the history has come", async ({
  ui,
  launch,
}) => {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const host = createServer(async (_request, response) => {
    await released;
    response.writeHead(200, { "content-type": "application/json", connection: "close" });
    response.end(JSON.stringify({ messages: DIALOGUE }));
  });
  await once(host.unref().listen(0, "127.0.0.1"), "listening");
  const { port } = host.address() as AddressInfo;
  const server = await launch("--history-url", `http://127.0.0.1:${port}`);
  await ui.page.goto(`${server.url}/#token=${TOKEN}&session=http:slow`);
  await ui.ask("Why?");
  await expect(ui.thread).toContainText("Reading history…");
  release();
  await expect(ui.part("answer")).toHaveText("Answer 1.");
  host.close();
});

test("the picks hold after a reload, even for a question asked before the page connects", async ({
  ui,
  model,
  launch,
}) => {
  const server = await launch("--allow-model", "quotes");
  const session = await server.push(DIALOGUE);
  await ui.open(server, session);
  await ui.rail.getByLabel("Thinking").selectOption("high");
  await ui.converse("Think hard");
  expect(JSON.parse(model.requests[0] ?? "")).toMatchObject({ reasoning_effort: "high" });

  await ui.rail.getByLabel("Model").selectOption("quotes");
  let reachable = false;
  await ui.page.routeWebSocket(/rpc/, (socket) =>
    reachable ? socket.connectToServer() : socket.close(),
  );
  await ui.page.reload();
  await ui.ask("Which cache key?");
  await expect(ui.thread).toContainText("Waiting for a connection");
  reachable = true;
  await expect(ui.part("meta")).toHaveCount(2);
  const { exchanges } = await server.call("sidechat.open", { sessionKey: session });
  expect(exchanges[1]?.model).toBe("quotes");
});

test("a citation loads its message, scrolls to it and marks it; an invented one is no chip", async ({
  ui,
  server,
  model,
}) => {
  await ui.open(server, await server.push(numbered(3000)));
  await expect(ui.message("m1")).toHaveCount(0);
  model.answer("See [#1] and [#9999].");
  await ui.converse("What came first?");
  await expect(ui.part("citation")).toHaveText(["#1"]);
  await ui.part("citation").click();
  await expect(ui.message("m1")).toBeInViewport();
  await expect(ui.page.locator("[data-marked]")).toContainText("Message number 1.");
});

test("a reference is plain text until its answer has finished, and grey only if unfounded", async ({
  ui,
  server,
  model,
}) => {
  await ui.open(server, await server.push(numbered(2)));
  const stream = model.stream();
  await ui.ask("Where?");
  await stream.say("See [#1].");
  await expect(ui.part("answer")).toHaveText("See [#1].");
  await ui.button("Stop").click();
  await expect(ui.part("error")).toContainText("Stopped");
  await expect(ui.part("answer")).toHaveText("See [#1].");
  model.answer("See [#9].");
  await ui.button("Retry").click();
  await expect(ui.rail.getByTitle("The model was not shown this message")).toHaveText("#9");
});

test("a question over the rate limit stays, with the reason, and can be edited", async ({
  ui,
  launch,
}) => {
  const server = await launch("--asks-per-minute", "1");
  await ui.open(server, await server.push(DIALOGUE));
  await ui.converse("One");
  await ui.ask("Two");
  await expect(ui.button(/Retry in/)).toBeDisabled();
  await ui.page.reload();
  await ui.button("Edit").click();
  await expect(ui.input).toHaveValue("Two");
});

test("markup in sessions, answers and notes stays text", async ({ ui, server, model }) => {
  const lure = `${model.url}/lure`;
  const markup = [
    "<script>window.ran = true</script>",
    `<img src="${lure}" onerror="window.ran = true">`,
    "[one](javascript:window.ran=true) [two](java&#115;cript:window.ran=true) [three](/rpc)",
    `![picture](${lure})`,
    '```html\n</code><img src=x onerror="window.ran = true">\n```',
  ].join("\n\n");
  const sessionKey = await server.push(
    [
      { id: "said", role: "assistant", text: markup },
      { id: "call", role: "tool_call", tool: "<img src=x onerror=window.ran=true>", text: markup },
    ],
    markup,
  );
  await server.call("notes.add", { sessionKey, text: markup });
  await ui.open(server, sessionKey);
  await ui.message("call").click();
  model.answer(markup);
  await ui.converse("<b>Bold?</b>");

  await expect(ui.part("answer")).toContainText("<script>window.ran = true</script>");
  await expect(ui.part("answer").getByRole("link")).toContainText(["Image: picture"]);
  await expect(ui.page.locator("a[href*=script i]:not([href*='#']), a[href='/rpc']")).toHaveCount(
    0,
  );
  await expect(ui.page.locator("main img, aside img, body script")).toHaveCount(0);
  await ui.button(/^Notes/).click();
  await expect(ui.part("notes")).toContainText("<script>");
  expect(await ui.page.evaluate(() => "ran" in window)).toBe(false);
  expect(model.requests).toHaveLength(1);
});
