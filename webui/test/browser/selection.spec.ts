import { CAUSE, expect, test } from "../support/fixtures.js";

test.beforeEach(({ page, session }) => expect(page).toHaveTitle(`${session} · sidechat`));

test("each highlight becomes the quote, keeps the draft and takes the focus", async ({
  ui,
  server,
  session,
}) => {
  await ui.input.fill("What");
  await ui.input.press("Escape");
  await ui.highlight("English prices");
  await ui.popup.click();
  await ui.page.keyboard.type(" is");
  await expect(ui.part("quote")).toHaveText("English prices");
  await ui.button("Remove quote").click();
  await expect(ui.part("quote")).toHaveCount(0);

  await ui.button("Notes").click();
  await ui.highlight(CAUSE);
  await ui.popup.click();
  await ui.page.keyboard.type(" that?\n");
  await expect(ui.popup).toBeHidden();
  await expect(ui.part("answer")).toBeVisible();
  expect((await server.call("sidechat.open", { sessionKey: session })).exchanges).toMatchObject([
    { question: "What is that?", selection: { text: CAUSE, messageId: "cause" } },
  ]);
});

test("a triple click on a message's last paragraph quotes just that", async ({ ui }) => {
  await ui.transcript.getByText("Then I will flush").click({ clickCount: 3 });
  await ui.popup.click();
  await expect(ui.part("quote")).toHaveText("Then I will flush the cache.");
});

test("text outside messages gets no popup, and Esc dismisses only the popup", async ({ ui }) => {
  await ui.highlight(CAUSE);
  await expect(ui.popup).toBeVisible();
  await ui.page.keyboard.press("Escape");
  await expect(ui.popup).toBeHidden();
  await expect(ui.rail).toBeVisible();
  await ui.page.getByRole("heading", { level: 1 }).click({ clickCount: 3 });
  await expect(ui.popup).toBeHidden();
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 844 } });

  test("a tap quotes the selection even as it collapses", async ({ ui }) => {
    await ui.message("ask").evaluate((message) => {
      getSelection()?.selectAllChildren(message);
      addEventListener("touchstart", () => getSelection()?.removeAllRanges());
    });
    await ui.popup.tap();
    await expect(ui.part("quote")).toHaveText("Why do French users see English prices?");
    await expect(ui.input).toBeFocused();
  });
});
