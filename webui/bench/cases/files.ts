import assert from "node:assert/strict";
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";
import config from "../../playwright.config.js";
import { TOKEN } from "../../test/support/server.js";
import { median, medianMs, report, scaled, timed } from "../measure.js";
import type { Rig } from "../rig.js";
import { SessionFile } from "../workload.js";

const MB = 1e6;
const FACT = "The harpsichord exporter stays off until spring.";

export async function list(rig: Rig): Promise<void> {
  const count = scaled(2000);
  for (let number = 0; number < count; number++) {
    new SessionFile(rig.home, number).fill(rig.workload, number % 20 === 0 ? MB : 30_000);
  }
  const { socket } = await rig.serve();
  const page = async () =>
    assert.equal(
      (await socket.call("sessions.list", { limit: 100 })).sessions.length,
      Math.min(100, count),
    );
  report(`${count} sessions: first list`, await timed(page), "ms");
  report(`${count} sessions: later list`, await medianMs(21, page), "ms");
}

export const transcript = (rig: Rig) => askAbout(rig, scaled(100));

export const gigabyte = (rig: Rig) => askAbout(rig, scaled(1000));

export async function browser(rig: Rig): Promise<void> {
  const megabytes = scaled(100);
  const file = new SessionFile(rig.home, 0).fill(rig.workload, megabytes * MB);
  file.append({ role: "assistant", text: FACT });
  const { url } = await rig.serve();
  const window = await chromium.launch(config.use?.launchOptions);
  try {
    const page = await window.newPage();
    // Playwright's own waiting looks only every so often, and this looks in every frame.
    const onScreen = (text: string) =>
      page.waitForFunction(
        (wanted) =>
          [...document.querySelectorAll("[data-message-id]")]
            .slice(-3)
            .some(
              (row) =>
                row.textContent?.includes(wanted) && row.getBoundingClientRect().top < innerHeight,
            ),
        text,
      );
    const firstPage = async () => {
      await page.goto(`${url}/#token=${encodeURIComponent(TOKEN)}&session=${file.key}`, {
        waitUntil: "commit",
      });
      await onScreen(FACT);
    };
    report(`${megabytes} MB: first page on screen`, await timed(firstPage), "ms");
    const appendedMs = await median(21, async () => {
      const text = rig.workload.words(8);
      // A pause that varies keeps the appends out of step with the server's polling.
      await sleep(100 + text.length);
      file.append({ role: "assistant", text });
      return timed(() => onScreen(text));
    });
    report(`${megabytes} MB: an appended line on screen`, appendedMs, "ms");
  } finally {
    await window.close();
  }
}

async function askAbout(rig: Rig, megabytes: number): Promise<void> {
  const file = new SessionFile(rig.home, 0).fill(rig.workload, (megabytes * MB) / 10);
  file.append({ role: "assistant", text: FACT });
  file.fill(rig.workload, megabytes * MB * 0.9);
  const passMs = await timed(async () => {
    const input = createReadStream(file.path, { highWaterMark: 1 << 20 });
    for await (const line of createInterface({ input })) JSON.parse(line);
  });
  const pass: [string, number] = ["one JSON pass in Node", passMs];
  const server = await rig.serve();
  const question = "What about the harpsichord exporter?";
  const firstMs = await timed(() =>
    server.socket.call("sidechat.ask", { sessionKey: file.key, question }),
  );
  assert(rig.model.lastRequest.includes(FACT), "The model was not shown the fact.");
  report(`${megabytes} MB: first question, on a new server`, firstMs, "ms", pass);
  const ask = rig.asker(server.socket, file.key);
  report(`${megabytes} MB: follow-up at once`, await timed(ask), "ms", pass);
  const pauseSeconds = Math.ceil(Math.min(60, megabytes / 5));
  await sleep(pauseSeconds * 1000);
  report(`${megabytes} MB: follow-up after ${pauseSeconds} s`, await medianMs(9, ask), "ms", pass);
  report(`${megabytes} MB: memory`, server.residentMiB(), "MiB");
}
