import { expect, test } from "@playwright/test";
import { MessageWindow, MOST, type Range } from "../../app/state/message-window.js";
import { SidechatError } from "../../client/errors.js";
import type { HistoryPage, Message } from "../../client/protocol.js";
import { seeded } from "../support/random.js";

function pageOf(all: Message[], { limit = 100, before, after, around }: Range): HistoryPage {
  const anchor = before ?? after ?? around;
  const at = anchor === undefined ? all.length : all.findIndex(({ id }) => id === anchor);
  if (at < 0) throw new SidechatError("No such message.", { reason: "invalid_params" });
  const offset = Math.max(0, after ? at + 1 : at - (around ? limit >> 1 : limit));
  const messages = all.slice(offset, after || around ? offset + limit : at);
  return { messages, offset, total: all.length, more: offset > 0 };
}

test("the window is always a bounded run of the session, whatever happens in whatever order", async () => {
  for (let seed = 1; seed <= 100; seed++) {
    const random = seeded(seed);
    let made = 0;
    const fresh = (length: number): Message[] =>
      Array.from({ length }, () => ({ id: `m${++made}`, role: "user", text: "" }));
    let all = fresh(random(600));
    let following = true;
    const window = new MessageWindow(async (range) => pageOf(all, range));
    window.reader = () => ({ following, held: false, at: window.messages[0]?.id });
    const actions = [
      () => window.older(),
      () => window.newer(),
      () => window.latest(),
      () => window.around(`m${random(made + 1)}`),
      () => {
        following = !following;
      },
      () => {
        const added = fresh(1 + random(150));
        all = [...all, ...added];
        return window.receive(added);
      },
      () => {
        const at = random(all.length);
        all = all.map((old, index) => (index === at ? { ...old, text: `${old.text}!` } : old));
        return window.receive(all.slice(at, at + 1));
      },
      () => {
        all = [...all.slice(0, random(all.length)), ...fresh(random(5))];
        return window.reload();
      },
    ];
    await window.reload();
    for (let step = 0; step < 30; step++) {
      await Promise.all(
        Array.from({ length: 1 + random(3) }, () => actions[random(actions.length)]?.()),
      );
      await window.receive([]);
      const { messages, offset, total } = window;
      const expected = {
        messages: all.slice(offset, offset + Math.min(messages.length, MOST)),
        total: all.length,
      };
      if (JSON.stringify({ messages, total }) !== JSON.stringify(expected)) {
        expect({ messages, total }, `seed ${seed}, step ${step}`).toEqual(expected);
      }
    }
  }
});
