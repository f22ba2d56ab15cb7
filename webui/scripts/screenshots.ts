/** Pictures every state into test-results/screenshots, and the README's into docs. */
import { test } from "../test/support/fixtures.js";
import { walkStates } from "../test/support/states.js";

const SCREENS = { desktop: { width: 1440, height: 900 }, phone: { width: 390, height: 844 } };

for (const [screen, viewport] of Object.entries(SCREENS)) {
  test(screen, async ({ ui, launch, model }) => {
    const { page } = ui;
    await page.setViewportSize(viewport);
    await walkStates({ ui, model, server: await launch() }, async (state) => {
      for (const colorScheme of ["dark", "light"] as const) {
        await page.emulateMedia({ colorScheme });
        await page.screenshot({
          path: `test-results/screenshots/${screen}-${colorScheme}-${state}.png`,
        });
      }
      if (screen === "desktop" && state === "answered") {
        await ui.highlight("The query still needs an index");
        await ui.popup.waitFor();
        await page.screenshot({ path: "../docs/screenshot.png" });
      }
    });
  });
}
