import { AxeBuilder } from "@axe-core/playwright";
import { CAUSE, expect, test } from "../support/fixtures.js";
import { walkStates } from "../support/states.js";

const RUNS = [
  { colorScheme: "light", viewport: { width: 1440, height: 900 } },
  { colorScheme: "dark", viewport: { width: 1440, height: 900 } },
  { colorScheme: "light", viewport: { width: 390, height: 844 } },
] as const;

for (const { colorScheme, viewport } of RUNS) {
  test(`every state passes axe and fits, ${colorScheme} at ${viewport.width} px`, async ({
    ui,
    launch,
    model,
  }) => {
    test.slow();
    const { page } = ui;
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await walkStates({ ui, model, server: await launch() }, async (state) => {
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .options({ preload: false, resultTypes: ["violations"] })
        .analyze();
      const serious = violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
        );
      expect.soft(serious, state).toEqual([]);
      const widest = await page
        .locator("button:visible, a:visible, textarea:visible")
        .evaluateAll((controls) =>
          Math.max(...controls.map((c) => c.getBoundingClientRect().right)),
        );
      expect.soft(widest, state).toBeLessThanOrEqual(viewport.width);
    });
  });
}

test("a session is found, quoted, asked about and cleared by keyboard alone", async ({
  ui,
  server,
  session,
  model,
}) => {
  const { keyboard } = ui.page;
  const tabTo = async (target: ReturnType<typeof ui.button>, key = "Tab") => {
    await expect(target).toBeVisible();
    for (let presses = 0; presses < 30; presses++) {
      if (await target.evaluate((element) => element.matches(":focus"))) break;
      await keyboard.press(key);
    }
    await expect(target).toBeFocused();
  };
  const wanted = await server.push(
    [{ id: "only", role: "assistant", text: CAUSE }],
    "Zebra prices",
  );

  await keyboard.press("Control+k");
  await keyboard.type("zebra");
  await expect(ui.page.getByRole("navigation").getByRole("link")).toHaveText([/Zebra prices/]);
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await expect(ui.message("only")).toBeVisible();

  await tabTo(ui.transcript);
  for (const key of ["ArrowDown", "Enter", "Shift+ArrowLeft"]) await keyboard.press(key);
  await tabTo(ui.popup);
  await keyboard.press("Enter");
  await expect(ui.part("quote")).toContainText("The cache key ignores the locale");

  model.answer("It says so [#1].");
  await keyboard.type("Sure?\n");
  await tabTo(ui.button("Show message #1"), "Shift+Tab");
  await keyboard.press("Enter");
  await expect(ui.page.locator("[data-marked]")).toContainText(CAUSE);
  expect([await server.questions(session), await server.questions(wanted)]).toEqual([
    [],
    ["Sure?"],
  ]);

  await ui.stopTime();
  await tabTo(ui.button("Clear side chat"), "Shift+Tab");
  await keyboard.press("Enter");
  await tabTo(ui.button("Undo"), "Shift+Tab");
  await keyboard.press("Enter");
  await expect(ui.part("answer")).toBeVisible();
  await expect(ui.input).toBeFocused();
});
