import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** The Chromium in `CHROMIUM`, else one on `PATH`, else Playwright's own. */
function chromium(): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const installed = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(existsSync);
  return process.env.CHROMIUM || installed;
}

export default defineConfig({
  workers: 1,
  reporter: "list",
  forbidOnly: true,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions: { executablePath: chromium() },
    viewport: { width: 1440, height: 900 },
    locale: "en-US",
    actionTimeout: 30_000,
    permissions: ["clipboard-read", "clipboard-write"],
  },
  projects: [
    { name: "unit", testDir: "test/unit" },
    { name: "browser", testDir: "test/browser" },
    { name: "screenshots", testDir: "scripts", testMatch: "screenshots.ts" },
  ],
});
