import type { SidechatClient } from "../../client/client.js";
import { Conversation } from "./conversation.js";

/**
 * One client's conversations: the one on screen, and those that still have something to send.
 * A session never has two, since they would share one subscription and one outbox.
 */
export class Conversations {
  readonly client: SidechatClient;
  readonly #held = new Map<string, Conversation>();
  #shown?: Conversation;

  constructor(client: SidechatClient) {
    this.client = client;
  }

  /** Names the session on screen, and returns its conversation. */
  show(sessionKey: string | undefined): Conversation | undefined {
    const next = sessionKey ? this.of(sessionKey) : undefined;
    if (next !== this.#shown) this.#shown?.thread.flush();
    this.#shown = next;
    this.#tidy();
    return next;
  }

  /** The present user's conversation. One that is off screen must be given its work at once. */
  of(sessionKey: string): Conversation {
    const old = this.#held.get(sessionKey);
    if (old && old.user === this.client.info?.user) return old;
    if (old) this.#drop(old);
    const conversation = new Conversation(this.client, sessionKey);
    if (old && old.user === undefined) conversation.adopt(old);
    this.#held.set(sessionKey, conversation);
    // Not within the change, whose author may have more to do.
    conversation.watch(() => queueMicrotask(() => this.#tidy()));
    return conversation;
  }

  close(): void {
    for (const conversation of this.#held.values()) this.#drop(conversation);
  }

  #tidy(): void {
    const user = this.client.info?.user;
    // What was typed before the first connection is held until it has an owner.
    if (user === undefined) return;
    for (const held of [...this.#held.values()]) {
      if (held === this.#shown) continue;
      const conversation = held.user === undefined ? this.of(held.sessionKey) : held;
      if (conversation.user !== user || !conversation.sending) this.#drop(conversation);
    }
  }

  #drop(conversation: Conversation): void {
    if (conversation === this.#shown) this.#shown = undefined;
    this.#held.delete(conversation.sessionKey);
    conversation.close();
  }
}
