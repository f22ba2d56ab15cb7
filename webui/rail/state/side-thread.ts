import type { SidechatClient } from "../../client/client.js";
import { Model } from "../../client/emitter.js";
import { complaint, SidechatError, wording } from "../../client/errors.js";
import type { Exchange, Question, ThreadEvent } from "../../client/protocol.js";
import { isRunning } from "../../client/thread-events.js";
import type { Memory } from "../../ui/memory.js";
import { Archive } from "./archive.js";
import { type IdentifiedQuestion, newExchangeId, Outbox } from "./outbox.js";
import { StreamedExchanges } from "./streamed-exchanges.js";
import { Trash } from "./trash.js";

const RETRY_MS = 1000;

/**
 * One session's thread as the rail shows it: the server's exchanges, what came before them, and
 * the questions that wait.
 *
 * A question leaves the outbox only when the server's thread shows its id, and the server answers
 * an id once, so a dropped socket can neither lose nor repeat it.
 */
export class SideThread extends Model<{ ended: Exchange }> {
  readonly archive: Archive;
  readonly outbox: Outbox;
  /** Whether the first snapshot has arrived. */
  loaded = false;
  problem?: string;
  /** Whether the server refuses to open the thread, so that nothing is sent until another token comes. */
  barred = false;

  readonly #client: SidechatClient;
  readonly #key: { sessionKey: string };
  readonly #trash: Trash;
  readonly #exchanges = new StreamedExchanges(() => this.changed());
  readonly #stops: (() => void)[];
  /** The server keeps no images, so a retry needs the question as it was sent. */
  readonly #sent = new Map<string, IdentifiedQuestion>();
  /** While subscribed, the start time of the server that holds the thread. */
  #heldBy?: number;
  #asking = false;
  #closed = false;

  constructor(client: SidechatClient, sessionKey: string, memory: Memory) {
    super();
    this.#client = client;
    this.#key = { sessionKey };
    this.#trash = new Trash(memory);
    this.archive = new Archive(memory);
    this.outbox = new Outbox(memory);
    this.#stops = [
      client.on("sidechat.event", (e) => e.sessionKey === sessionKey && this.#apply(e)),
      client.on("status", (status) => status !== "online" && this.#unsubscribed()),
      this.outbox.watch(() => this.#advance()),
      client.whenOnline(() => void this.#open()),
    ];
  }

  get exchanges(): readonly Exchange[] {
    return this.#exchanges.shown;
  }

  get running(): Exchange | undefined {
    return this.exchanges.find(isRunning);
  }

  get trashed(): boolean {
    return this.#trash.full;
  }

  get canUndo(): boolean {
    return this.#trash.canUndo;
  }

  ask(question: Question): void {
    if (this.canUndo) this.#emptyTrash();
    const { exchangeId = newExchangeId() } = question;
    const follows = this.exchanges.find(({ id }) => id === exchangeId)?.endedAt;
    this.outbox.put({ question: { ...question, exchangeId }, follows });
    this.#advance();
  }

  /** The question of an exchange, with its images and choices if this page still has them. */
  questionOf({ id, question, selection }: Exchange): IdentifiedQuestion {
    return this.#sent.get(id) ?? { exchangeId: id, question, selection };
  }

  withdraw(exchangeId: string): void {
    this.outbox.remove(exchangeId);
    this.changed();
  }

  stop(): void {
    const exchangeId = this.running?.id;
    if (!exchangeId) return;
    this.#client.call("sidechat.cancel", { ...this.#key, exchangeId }).catch((e) => this.#fail(e));
  }

  trash(): void {
    const ids = this.exchanges.map(({ id }) => id);
    this.#trash.fill(ids, () => this.#emptyTrash());
    this.changed();
  }

  undo(): void {
    this.#trash.forget();
    this.#advance();
  }

  /** Settles what must not wait, since the page may be going away. */
  flush(): void {
    if (this.canUndo) this.#emptyTrash();
    this.#remember();
  }

  close(): void {
    this.flush();
    this.#closed = true;
    this.#heldBy = undefined;
    for (const stop of this.#stops) stop();
    if (this.#client.status === "online") {
      this.#client.call("sidechat.close", this.#key).catch(() => {});
    }
  }

  async #open(): Promise<void> {
    if (this.#closed || this.#heldBy !== undefined) return;
    try {
      const { exchanges } = await this.#client.call("sidechat.open", this.#key);
      const server = this.#client.info;
      if (this.#closed || !server) return;
      this.archive.compare(exchanges, server);
      this.#heldBy = server.startedAt;
      this.#exchanges.replace(exchanges);
      this.loaded = true;
      this.barred = false;
      this.problem = undefined;
      for (const exchange of exchanges) this.#arrived(exchange);
      if (this.#trash.sealed) this.#emptyTrash();
      this.#remember();
      this.#advance();
    } catch (error) {
      this.barred = !SidechatError.from(error).retryable;
      this.#fail(error);
      if (this.problem && !this.barred) setTimeout(() => this.#open(), RETRY_MS);
    }
  }

  #unsubscribed(): void {
    this.#remember();
    this.#heldBy = undefined;
  }

  #apply(event: ThreadEvent): void {
    if (this.#heldBy === undefined) return;
    const before = this.#exchanges.latest;
    this.#exchanges.apply(event);
    if (event.type === "delta") return;
    this.problem = undefined;
    if (event.type === "exchange") this.#arrived(event.exchange);
    if (event.type === "cleared") {
      if (event.reason === "reset" && !this.trashed) void this.#archiveAfterReset(before);
      else this.archive.erase();
      this.#trash.forget();
    }
    this.#remember();
    this.#advance();
    if (event.type === "exchange" && !isRunning(event.exchange)) this.emit("ended", event.exchange);
  }

  /** A deletion is announced as a reset. Only a read tells them apart, if the token allows one. */
  async #archiveAfterReset(exchanges: readonly Exchange[]): Promise<void> {
    this.archive.add(exchanges, "resetOrDeleted");
    if (exchanges.length === 0 || !this.#client.may("read")) return;
    const failure = await this.#client
      .call("sessions.history", { ...this.#key, limit: 1 })
      .then(() => undefined, SidechatError.from);
    if (this.#closed || (failure && failure.reason !== "session_not_found")) return;
    this.archive.amend(exchanges, failure ? "deleted" : "reset");
    this.changed();
  }

  #arrived({ id, endedAt }: Exchange): void {
    const entry = this.outbox.find(id);
    if (endedAt !== undefined && endedAt === entry?.follows) return;
    if (entry) this.#sent.set(id, entry.question);
    this.outbox.remove(id);
    // Another tab has asked something new, which a late clear must not take with it.
    if (this.trashed && !this.#trash.holds(id)) this.#trash.forget();
  }

  /** Sends the next question if it is its turn. */
  #advance(): void {
    const question = this.outbox.next;
    const free = this.#heldBy !== undefined && !this.#asking && !this.running && !this.trashed;
    if (question && free) void this.#send(question);
    this.changed();
  }

  async #send(question: IdentifiedQuestion): Promise<void> {
    this.#asking = true;
    try {
      await this.#client.call("sidechat.ask", { ...this.#key, ...question });
      this.#sent.delete(question.exchangeId);
      if (!this.#closed) this.outbox.remove(question.exchangeId);
    } catch (error) {
      const failure = SidechatError.from(error);
      const { reason, retryAfterMs, exchangeId: accepted } = failure;
      const message = wording(failure);
      if (reason === "busy") {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      } else if (reason !== "disconnected" && !this.#closed) {
        // After a question that was accepted and failed, the same entry can only be its retry.
        const entry = this.outbox.find(question.exchangeId);
        const unanswered = accepted ? entry?.question === question : entry !== undefined;
        const retryAt = retryAfterMs === undefined ? undefined : Date.now() + retryAfterMs;
        if (unanswered) this.outbox.put({ ...entry, question, refusal: { message, retryAt } });
      }
    }
    this.#asking = false;
    // A closing socket fails calls at once, before the client has seen it close.
    setTimeout(() => this.#advance());
  }

  #emptyTrash(): void {
    this.#trash.seal();
    this.archive.erase();
    this.changed();
    if (this.#heldBy === undefined) return;
    this.#client.call("sidechat.clear", this.#key).then(
      () => this.undo(),
      (error) => {
        this.#fail(error);
        if (this.problem) this.undo();
      },
    );
  }

  #remember(): void {
    if (this.#heldBy === undefined) return;
    this.archive.saw(this.#trash.sealed ? [] : this.#exchanges.latest, this.#heldBy);
    for (const id of this.#sent.keys()) {
      if (!this.exchanges.some((exchange) => exchange.id === id)) this.#sent.delete(id);
    }
  }

  #fail(error: unknown): void {
    this.problem = complaint(error);
    this.changed();
  }
}
