import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { fileURLToPath } from "node:url";
import type { SidechatRail } from "../../rail/index.js";
import { test as base, DIALOGUE, expect } from "../support/fixtures.js";
import { printedAddress, type Server, TOKEN } from "../support/server.js";

const EXAMPLE = fileURLToPath(new URL("../../example/server.js", import.meta.url));

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** The example host on an origin of its own, with its page open. */
const test = base.extend<{ sidechat: Server }>({
  sidechat: [
    async ({ launch, ui }, use) => {
      const PORT = String(await freePort());
      const server = await launch("--allow-origin", `http://127.0.0.1:${PORT}`);
      const env = { PORT, SIDECHAT_URL: server.url, SIDECHAT_TOKEN: TOKEN };
      const host = spawn(process.execPath, [EXAMPLE], { env });
      try {
        await ui.page.goto(await printedAddress(host));
        await expect(ui.message("2")).toBeVisible();
        await use(server);
      } finally {
        host.kill();
      }
    },
    { auto: true },
  ],
});

test("a host's page quotes, asks, cites and leaves notes as its own user", async ({
  ui,
  model,
  sidechat,
}) => {
  const { page } = ui;
  const events = await page.evaluateHandle(() => {
    const names: string[] = [];
    for (const name of ["toggle", "ask", "answer", "cite"]) {
      document.addEventListener(`sidechat-${name}`, () => names.push(name));
    }
    return names;
  });
  await ui.highlight("six hours");
  await ui.popup.click();
  model.answer("Yes [#2].");
  await page.keyboard.type("Really?\n");
  // The mark fades, and must still be there however late the test looks.
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Animation.setPlaybackRate", { playbackRate: 0 });
  await ui.part("citation").click();
  await expect(ui.message("2")).toHaveCSS("outline-style", "solid");
  await expect(ui.part("citation")).toHaveCSS("--accent", "#5b3fc4");
  expect(await events.jsonValue()).toEqual(["toggle", "ask", "answer", "cite"]);
  expect(await sidechat.questions("push:trip")).toEqual([]);

  const composer = page.getByLabel("Message the planner");
  await composer.pressSequentially("/note Window seat\n");
  await expect(ui.part("notes")).toContainText("not delivered yet");
  await composer.pressSequentially("/btw Is there wifi?\n");
  await expect(ui.part("answer")).toHaveCount(2);
  await composer.pressSequentially("Book it\n");
  await expect(page.locator(".message")).toHaveText([
    /Plan/,
    /direct/,
    "Book it",
    /read your notes/,
  ]);
});

test("the rail's keys reach nothing else, and the focus goes there and back", async ({ ui }) => {
  const { keyboard } = ui.page;
  const composer = ui.page.getByLabel("Message the planner");
  await composer.focus();
  await keyboard.press("Meta+Shift+S");
  await expect(ui.input).toBeFocused();
  const heard = await ui.page.evaluateHandle(() => {
    const keys: string[] = [];
    for (const type of ["keydown", "keyup"] as const) {
      document.addEventListener(type, ({ key }) => keys.push(key));
      document.addEventListener(type, ({ key }) => key === "Escape" && keys.push(key), true);
    }
    return keys;
  });
  await keyboard.type("/");
  await keyboard.press("Escape");
  await expect(ui.rail.getByRole("listbox")).toBeHidden();
  await expect(ui.rail).toBeVisible();
  await keyboard.down("Escape");
  await keyboard.down("Escape");
  await keyboard.up("Escape");
  await expect(ui.rail).toBeHidden();
  await expect(composer).toBeFocused();
  expect(await heard.jsonValue()).toEqual([]);
  await keyboard.press("Escape");
  expect(await heard.jsonValue()).toContain("Escape");
});

test("what is typed, composed, pasted or dropped in the rail does not bubble to the page", async ({
  ui,
}) => {
  const { page } = ui;
  await ui.button("Side chat").click();
  await expect(ui.part("starters")).toBeVisible();
  const heard = await page.evaluateHandle(() => {
    const all: string[] = [];
    const types = "beforeinput input textInput copy cut paste dragenter dragover dragleave drop";
    for (const type of `${types} compositionstart compositionupdate compositionend`.split(" ")) {
      document.addEventListener(type, () => all.push(type));
    }
    document.addEventListener("keydown", ({ key }) => key.length === 1 && all.push(key));
    return all;
  });
  await page.keyboard.type("ab");
  for (const key of "acxvv") await page.keyboard.press(`ControlOrMeta+${key}`);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Input.imeSetComposition", { text: "k", selectionStart: 1, selectionEnd: 1 });
  await page.keyboard.insertText("か");
  for (const type of ["dragenter", "dragover", "dragleave", "drop"]) {
    await ui.input.dispatchEvent(type);
  }
  await expect(ui.input).toHaveValue("ababか");
  await page.keyboard.press("Control+j");
  expect(await heard.jsonValue()).toEqual(["j"]);
});

test("an expired token is renewed through the callback, and another user sees no draft", async ({
  ui,
  sidechat,
}) => {
  const mint = (user: string, ttl: string) =>
    sidechat.run("token", "--user", user, "--session", "push:trip", "--scope", "ask", "--ttl", ttl);
  await ui.button("Side chat").click();
  await expect(ui.part("starters")).toBeVisible();
  await ui.input.fill("The guest's draft");

  const lasting = await mint("second", "1h");
  const tokens = [await mint("second", "3s"), lasting];
  const left = await ui.page.locator("sidechat-rail").evaluateHandle((old, queue) => {
    const rail = old.cloneNode() as SidechatRail;
    rail.token = () => queue.shift() ?? "";
    old.replaceWith(rail);
    return queue;
  }, tokens);
  await expect.poll(() => left.jsonValue()).toEqual([]);
  await expect(ui.input).toHaveValue("");
  await ui.converse("Still there?");
  await expect(ui.button("Send to agent as note")).toHaveCount(0);

  await ui.page.locator("sidechat-rail").evaluate((rail) => rail.setAttribute("token", "wrong"));
  await expect(ui.rail).toContainText("refused this page’s token");
});

test("a new token for the same user disturbs neither the answer nor the typing", async ({
  ui,
  model,
}) => {
  const { page } = ui;
  const stream = model.stream();
  await ui.button("Side chat").click();
  await ui.ask("One");
  await stream.say("Before, ");
  await expect(ui.part("answer")).toHaveText("Before,");
  await page.keyboard.type("Half a tho");
  const shown = await page.locator("sidechat-rail").evaluate(async (rail: SidechatRail) => {
    rail.token = await (await fetch("/token")).text();
    await rail.updateComplete;
    await new Promise((resolve) => setTimeout(resolve));
    document.execCommand("insertText", false, "ught");
    return rail.shadowRoot?.querySelector("[part=answer]")?.textContent;
  });
  expect(shown).toContain("Before,");
  await stream.say("after.");
  await stream.end();
  await expect(ui.part("answer")).toHaveText("Before, after.");
  await expect(ui.input).toHaveValue("Half a thought");
  expect(model.requests).toHaveLength(1);
});

test("a line handed over before the rail has a token is asked once it has one", async ({ ui }) => {
  const taken = await ui.page.locator("sidechat-rail").evaluate((old) => {
    const rail = old.cloneNode() as SidechatRail;
    old.replaceWith(rail);
    const outcomes = [rail.take("/btw Too early?"), rail.take("Book it")];
    rail.token = (old as SidechatRail).token;
    return outcomes;
  });
  expect(taken).toEqual([true, false]);
  await expect(ui.part("exchange")).toHaveText([/Too early\?\s+Answer 1\./]);
});

for (const token of ["slow", "missing"]) {
  test(`lines taken while the token is ${token} go to the session that they were typed in`, async ({
    ui,
    sidechat,
  }) => {
    const [first, second] = [await sidechat.push(DIALOGUE), await sidechat.push(DIALOGUE)];
    await ui.page.locator("sidechat-rail").evaluate(
      async (old, given) => {
        const rail = old.cloneNode() as SidechatRail;
        let release = (_token: string) => {};
        const late = new Promise<string>((resolve) => {
          release = resolve;
        });
        rail.session = given.first;
        if (given.slow) rail.token = () => late;
        old.replaceWith(rail);
        rail.take("/note For the first");
        rail.take("/btw About the first?");
        rail.session = given.second;
        await rail.updateComplete;
        rail.take("/btw About the second?");
        rail.token ??= given.token;
        release(given.token);
      },
      { first, second, token: TOKEN, slow: token === "slow" },
    );
    await expect.poll(() => sidechat.notes(first)).toEqual(["For the first"]);
    await expect.poll(() => sidechat.questions(first)).toEqual(["About the first?"]);
    await expect(ui.part("exchange")).toHaveText([/About the second\?\s+Answer/]);
    expect(await sidechat.notes(second)).toEqual([]);
  });
}

test("a token that may only ask is offered no notes, and is refused one", async ({
  ui,
  sidechat,
}) => {
  const token = await sidechat.run(
    "token",
    "--user",
    "u",
    "--session",
    "push:trip",
    "--scope",
    "ask",
  );
  await ui.button("Side chat").click();
  await ui.button(/^Notes/).click();
  await ui.page
    .locator("sidechat-rail")
    .evaluate((rail, value) => rail.setAttribute("token", value), token);
  await ui.input.fill("/");
  await expect(ui.rail.getByRole("listbox").getByRole("option")).toHaveText([
    /btw/,
    /side/,
    /help/,
  ]);
  await ui.ask("/help");
  await expect(ui.rail.getByLabel("Commands and keys")).not.toContainText("/note");
  await ui.ask("/note list");
  await expect(ui.rail.getByRole("alert")).toHaveText("Notes are not available here.");
  await expect(ui.input).toHaveValue("/note list");
});

test("a question in a forbidden or malformed session is not said to wait", async ({ ui }) => {
  await ui.button("Side chat").click();
  await expect(ui.part("starters")).toBeVisible();
  for (const key of ["push:not-mine", "malformed"]) {
    await ui.page
      .locator("sidechat-rail")
      .evaluate((rail, value) => rail.setAttribute("session", value), key);
    await expect(ui.thread.getByRole("alert")).toBeVisible();
    await ui.ask("Why?");
    await expect(ui.part("exchange")).toHaveText([/Why\?\s+Not sent\s*Edit/]);
  }
});

test("the page's text styles stay out of the rail", async ({ ui }) => {
  const styles = {
    "text-transform": ["uppercase", "none"],
    "text-indent": ["9px", "0px"],
    "text-shadow": ["1px 1px red", "none"],
    "word-spacing": ["9px", "0px"],
    "white-space": ["pre", "normal"],
    "font-style": ["italic", "normal"],
  } as const;
  const rules = Object.entries(styles).map(([name, [theirs]]) => `${name}: ${theirs};`);
  await ui.page.addStyleTag({ content: `* { ${rules.join(" ")} }` });
  await ui.button("Side chat").click();
  for (const [name, [, ours]] of Object.entries(styles))
    await expect(ui.thread).toHaveCSS(name, ours);
});
