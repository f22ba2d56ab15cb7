import { expect, test } from "@playwright/test";
import { StreamedExchanges } from "../../rail/state/streamed-exchanges.js";

test("the first delta is drawn at once, and a burst after it in one go", async () => {
  const drawn: (string | undefined)[] = [];
  const exchanges = new StreamedExchanges(() => drawn.push(exchanges.shown[0]?.answer));
  exchanges.replace([
    { id: "e", question: "?", askedAt: 0, status: "answering", answer: "", sources: [] },
  ]);
  for (const text of "abc") exchanges.apply({ type: "delta", exchangeId: "e", text });
  expect([exchanges.shown[0]?.answer, exchanges.latest[0]?.answer]).toEqual(["a", "abc"]);
  await expect.poll(() => drawn).toEqual(["a", "abc"]);
});
