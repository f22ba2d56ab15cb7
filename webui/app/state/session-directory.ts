import type { SidechatClient } from "../../client/client.js";
import { Model } from "../../client/emitter.js";
import { complaint } from "../../client/errors.js";
import type { Session, Source } from "../../client/protocol.js";
import { findSessions } from "./session-search.js";

export const LIST_POLL_MS = 3000;

const PAGE = 100;
const MOST = 1000;

/** The newest sessions that match a query. The server has no events for this, so it is polled. */
export class SessionDirectory extends Model {
  /** Undefined until the first reply. */
  sessions?: readonly Session[];
  sources: readonly Source[] = [];
  query = "";
  hasMore = false;
  problem?: string;
  readonly #client: SidechatClient;
  #limit = PAGE;
  #loading = false;

  constructor(client: SidechatClient) {
    super();
    this.#client = client;
  }

  get canShowMore(): boolean {
    return this.hasMore && this.#limit < MOST;
  }

  search(query: string): void {
    this.query = query.trim();
    this.#limit = PAGE;
    void this.refresh();
  }

  showMore(): void {
    this.#limit = Math.min(this.#limit + 3 * PAGE, MOST);
    void this.refresh();
  }

  /** One call is under way at a time; if what is wanted changed meanwhile, another follows. */
  async refresh(): Promise<void> {
    if (this.#loading || this.#client.status !== "online") return;
    const { query } = this;
    const limit = this.#limit;
    this.#loading = true;
    try {
      const page = await findSessions(this.#client, query, limit);
      this.sessions = page.sessions;
      this.sources = page.sources;
      this.hasMore = page.more;
      this.problem = undefined;
    } catch (error) {
      this.problem = complaint(error);
    }
    this.#loading = false;
    if (query === this.query && limit === this.#limit) this.changed();
    else await this.refresh();
  }
}
