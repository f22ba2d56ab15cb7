import { expect, test } from "@playwright/test";
import type { ConnectionStatus, SidechatClient } from "../../client/client.js";
import { Emitter } from "../../client/emitter.js";
import { SidechatError } from "../../client/errors.js";
import type { Exchange, Notifications, ThreadEvent } from "../../client/protocol.js";
import { isRunning } from "../../client/thread-events.js";
import type { IdentifiedQuestion } from "../../rail/state/outbox.js";
import { SideThread } from "../../rail/state/side-thread.js";
import { Memory } from "../../ui/memory.js";
import { seeded } from "../support/random.js";

const sessionKey = "push:x";

/** A server and the wire to it. Frames move only when the test moves them, and a drop loses them. */
class Wire extends Emitter<Notifications & { status: ConnectionStatus }> {
  status: ConnectionStatus = "online";
  readonly info = { startedAt: 1 };
  exchanges: Exchange[] = [];
  up: (() => void)[] = [];
  down: (() => void)[] = [];
  #rejects: ((error: Error) => void)[] = [];
  #replyToAsker?: () => void;
  #subscribed = false;

  whenOnline(action: () => void): () => void {
    action();
    return this.on("status", (status) => status === "online" && action());
  }

  call(method: string, params: IdentifiedQuestion): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#rejects.push(reject);
      const reply = (result?: unknown) => this.down.push(() => resolve(result));
      this.up.push(() => {
        this.#subscribed = true;
        if (method === "sidechat.open") reply({ exchanges: this.exchanges });
        else this.#ask(params, reply);
      });
    });
  }

  /** Streams a little of the running answer, or ends it. */
  work(): void {
    const running = this.exchanges.find(isRunning);
    if (!running) return;
    const done = running.answer.length === 2;
    const exchange: Exchange = done
      ? { ...running, status: "done" }
      : { ...running, answer: `${running.answer}x` };
    this.exchanges = [...this.exchanges.slice(0, -1), exchange];
    this.#publish(
      done ? { type: "exchange", exchange } : { type: "delta", exchangeId: running.id, text: "x" },
    );
    if (done) this.#replyToAsker?.();
  }

  toggle(): void {
    this.up = [];
    this.down = [];
    this.#subscribed = false;
    this.#replyToAsker = undefined;
    for (const reject of this.#rejects.splice(0)) reject(SidechatError.disconnected());
    this.status = this.status === "online" ? "offline" : "online";
    this.emit("status", this.status);
  }

  /** It takes every ask for a new one, so that a repeat or a jumped turn shows in the thread. */
  #ask({ exchangeId: id, question }: IdentifiedQuestion, reply: () => void): void {
    expect(this.exchanges.some(isRunning)).toBe(false);
    const exchange: Exchange = {
      id,
      question,
      askedAt: 0,
      status: "answering",
      answer: "",
      sources: [],
    };
    this.exchanges = [...this.exchanges, exchange];
    this.#replyToAsker = reply;
    this.#publish({ type: "exchange", exchange });
  }

  #publish(event: ThreadEvent): void {
    if (this.#subscribed)
      this.down.push(() => this.emit("sidechat.event", { sessionKey, ...event }));
  }
}

test("however the socket drops, each question is asked once, in order, and shown as the server has it", async () => {
  const run = async (seed: number) => {
    const random = seeded(seed);
    const wire = new Wire();
    const thread = new SideThread(wire as unknown as SidechatClient, sessionKey, Memory.ofTab());
    const asked: string[] = [];
    const flow = [() => wire.up.shift()?.(), () => wire.down.shift()?.(), () => wire.work()];
    const ask = () => {
      asked.push(`q${asked.length}`);
      thread.ask({ question: `q${asked.length - 1}` });
    };
    const actions = [...flow, ...flow, ...flow, ask, () => wire.toggle()];
    const tick = () => new Promise((resolve) => setTimeout(resolve));
    for (let step = 0; step < 80; step++) {
      actions[random(actions.length)]?.();
      await tick();
    }
    if (wire.status === "offline") wire.toggle();
    for (let step = 0; step < 30 * (asked.length + 1); step++) {
      flow[step % flow.length]?.();
      await tick();
    }
    expect(
      wire.exchanges.map(({ question }) => question),
      `seed ${seed}`,
    ).toEqual(asked);
    expect(thread.exchanges, `seed ${seed}`).toEqual(wire.exchanges);
    expect(thread.outbox.entries, `seed ${seed}`).toEqual([]);
  };
  await Promise.all(Array.from({ length: 200 }, (_, seed) => run(seed)));
});
