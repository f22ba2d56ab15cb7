import type { ConnectionStatus } from "../client/client.js";
import type { Citation, Exchange, Quote } from "../client/protocol.js";

export interface CiteDetail extends Citation {
  sessionKey: string;
}

/** What `<sidechat-rail>` tells its page. The events bubble and leave shadow roots. */
export interface RailEventMap {
  "sidechat-toggle": CustomEvent<{ open: boolean }>;
  "sidechat-status": CustomEvent<{ status: ConnectionStatus }>;
  "sidechat-ask": CustomEvent<{ sessionKey: string; question: string; selection?: Quote }>;
  /** An exchange has ended, done or failed. */
  "sidechat-answer": CustomEvent<{ sessionKey: string; exchange: Exchange }>;
  /** A citation was clicked. Cancel the event to show the message yourself. */
  "sidechat-cite": CustomEvent<CiteDetail>;
}

declare global {
  interface GlobalEventHandlersEventMap extends RailEventMap {}
}
