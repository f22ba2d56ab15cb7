import { test as base, expect } from "@playwright/test";
import type { Message } from "../../client/protocol.js";
import { Relay } from "./relay.js";
import { ScriptedModel } from "./scripted-model.js";
import { Server } from "./server.js";
import { Ui } from "./ui.js";

export { expect };

const BUILD_MS = 600_000;

export const CAUSE = "The cache key ignores the locale.";

export const DIALOGUE: Message[] = [
  { id: "ask", role: "user", text: "Why do French users see English prices?" },
  {
    id: "cause",
    role: "assistant",
    text: `${CAUSE} I will add it.\n\nThen I will flush the cache.`,
  },
];

/** Messages `m1` to `mN`, or from `mFROM` on. */
export function numbered(length: number, from = 1): Message[] {
  return Array.from({ length }, (_, index) => ({
    id: `m${from + index}`,
    role: (from + index) % 2 ? "user" : "assistant",
    text: `Message number ${from + index}.`,
  }));
}

interface PerTest {
  model: ScriptedModel;
  ui: Ui;
  /** The key of a short session, which the page has open. */
  session: string;
  relay: Relay;
  /** Starts a server for this test alone. */
  launch(...options: string[]): Promise<Server>;
}

export const test = base.extend<PerTest, { sharedModel: ScriptedModel; server: Server }>({
  sharedModel: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      await Server.build();
      const model = await ScriptedModel.start();
      await use(model);
      model.stop();
    },
    { scope: "worker", timeout: BUILD_MS },
  ],
  server: [
    async ({ sharedModel }, use) => {
      const server = await Server.start(sharedModel.url);
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
  model: [
    async ({ sharedModel }, use) => {
      sharedModel.reset();
      await use(sharedModel);
    },
    { auto: true },
  ],
  ui: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.stack ?? error.message));
    page.on("console", (line) => /Content Security/.test(line.text()) && errors.push(line.text()));
    await use(new Ui(page));
    expect(errors).toEqual([]);
  },
  session: async ({ server, ui }, use) => {
    const session = await server.push(DIALOGUE);
    await ui.open(server, session);
    await use(session);
  },
  relay: async ({ server }, use) => {
    const relay = await Relay.to(server.url);
    await use(relay);
    relay.stop();
  },
  launch: async ({ model }, use) => {
    const servers: Server[] = [];
    await use(async (...options) => {
      const server = await Server.start(model.url, options);
      servers.push(server);
      return server;
    });
    await Promise.all(servers.map((server) => server.stop()));
  },
});
