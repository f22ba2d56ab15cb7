import { expect, type Locator, type Page } from "@playwright/test";
import { TOKEN } from "./server.js";

/** The page as a user sees it: by roles, labels and the rail's public parts. */
export class Ui {
  readonly page: Page;
  readonly rail: Locator;
  readonly input: Locator;
  readonly thread: Locator;
  readonly transcript: Locator;
  readonly popup: Locator;

  constructor(page: Page) {
    this.page = page;
    this.rail = page.getByRole("complementary", { name: "Side chat" });
    this.input = page.getByRole("textbox", { name: "Ask a side question" });
    this.thread = page.getByRole("region", { name: "Side thread" });
    this.transcript = page.getByRole("region", { name: "Transcript" });
    this.popup = this.button("Ask in side chat");
  }

  async open({ url }: { url: string }, session: string, token = TOKEN): Promise<void> {
    await this.page.goto(`${url}/#token=${token}&session=${session}`);
    await expect(this.page.locator("sidechat-rail")).toHaveJSProperty("session", session);
    await expect(this.transcript.locator("[data-message-id]").first()).toBeVisible();
  }

  part(name: string): Locator {
    return this.rail.locator(`[part=${name}]`);
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  message(id: string): Locator {
    return this.page.locator(`[data-message-id="${id}"]`).last();
  }

  async ask(question: string): Promise<void> {
    await this.input.fill(question);
    await this.input.press("Enter");
  }

  /** Asks, and waits for the whole answer. */
  async converse(question: string): Promise<void> {
    await this.ask(question);
    const exchange = this.part("exchange").filter({ hasText: question }).last();
    await expect(exchange.locator("[part=meta]")).toBeVisible();
  }

  /** Drags the mouse across some words of a text. */
  async highlight(words: string): Promise<void> {
    const holder = this.page.locator("[data-message-id]").getByText(words).last();
    const [first, last] = await holder.evaluate((element, wanted) => {
      const node = [...element.childNodes].find((child) => child.textContent?.includes(wanted));
      const start = node?.textContent?.indexOf(wanted) ?? 0;
      const range = new Range();
      range.setStart(node ?? element, start);
      range.setEnd(node ?? element, start + wanted.length);
      const lines = [...range.getClientRects()];
      return [lines[0]?.toJSON(), lines.at(-1)?.toJSON()];
    }, words);
    await this.page.mouse.move(first.left + 1, first.top + first.height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(last.right - 1, last.top + last.height / 2, { steps: 3 });
    await this.page.mouse.up();
  }

  /** Pastes a PNG, padded with `extraBytes`. */
  async pasteImage(extraBytes = 0): Promise<void> {
    await this.input.evaluate(async (field, padding) => {
      const canvas = new OffscreenCanvas(32, 32);
      canvas.getContext("2d")?.fillRect(8, 8, 16, 16);
      const parts = [await canvas.convertToBlob(), new Uint8Array(padding)];
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File(parts, "shot.png", { type: "image/png" }));
      field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, extraBytes);
  }

  /** Stops the page's timers, so that no step of a test has to beat one. */
  async stopTime(): Promise<void> {
    await this.page.clock.pauseAt(Date.now() + 3_600_000);
  }

  /** How many sets of images the browser has stored, once every write so far has ended. */
  storedImages(): Promise<number> {
    return this.page.evaluate(async () => {
      const resultOf = <T>(request: IDBRequest<T>) =>
        new Promise<T>((resolve) =>
          request.addEventListener("success", () => resolve(request.result)),
        );
      const database = await resultOf(indexedDB.open("sidechat"));
      return resultOf(database.transaction("images").objectStore("images").count());
    });
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}
