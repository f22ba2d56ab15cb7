import { html, LitElement, nothing, type PropertyValues, unsafeCSS } from "lit";
import { property, query, state } from "lit/decorators.js";
import { SidechatClient, type TokenProvider } from "../client/client.js";
import type { Citation, Quote } from "../client/protocol.js";
import { parseCommand } from "../ui/commands.js";
import { icon } from "../ui/icons.js";
import { define, fire } from "../ui/view.js";
import type { RailEventMap } from "./events.js";
import { focusedElement, HostMessages } from "./host-page.js";
import { wallOffInput } from "./input-wall.js";
import { RailKeys } from "./keys.js";
import "./panel/panel.js";
import type { Panel } from "./panel/panel.js";
import styles from "./rail.css";
import "./resizer.js";
import "./selection-popup.js";
import type { SelectionPopup } from "./selection-popup.js";
import type { Conversation } from "./state/conversation.js";
import { Conversations } from "./state/conversations.js";

/** Below this width the open rail covers the page. Its style sheet has the same figure. */
const COVERS_PAGE = "(max-width: 720px)";

/**
 * A side chat about one agent session. Its events are in {@link RailEventMap}, and its CSS
 * properties and parts in `docs/embedding.md`.
 */
export class SidechatRail extends LitElement {
  static override styles = unsafeCSS(styles);

  /** The server's address. By default, where this module was loaded from. */
  @property() url?: string;
  /** The session's key, such as `push:order-17`. */
  @property() session?: string;
  /** A token or, as a property, a function that gives a fresh one for each connection. */
  @property() token?: string | TokenProvider;
  /** A connection to share with the page, in place of `url` and `token`. */
  @property({ attribute: false }) client?: SidechatClient;
  /** Selects the page's messages. Each gives its id in `data-message-id` or `id`. */
  @property() messages = "[data-message-id]";
  /** Whether the rail is expanded. Unlike `show()`, setting it leaves the focus alone. */
  @property({ type: Boolean, reflect: true }) open = false;
  /** Takes a place in the page's layout instead of floating over its edge. */
  @property({ type: Boolean, reflect: true }) inline = false;

  @state() private conversation?: Conversation;
  @query("sidechat-panel") private panel?: Panel;
  @query("sidechat-popup") private popup?: SelectionPopup;
  #ownClient?: SidechatClient;
  #tokenInUse?: string | TokenProvider;
  #conversations?: Conversations;
  #stopStatus?: () => void;
  #stops: (() => void)[] = [];
  /** Lines that wait for a session or a connection, each with the session that it was typed in. */
  readonly #taken: { line: string; sessionKey?: string }[] = [];
  #returnFocusTo?: Element | null;

  constructor() {
    super();
    new RailKeys(this, { toggle: () => this.toggle(), escape: (inside) => this.#escape(inside) });
    wallOffInput(this);
  }

  /** Expands the rail and moves the focus to the question box. */
  show(): void {
    if (!this.matches(":focus-within")) this.#returnFocusTo = focusedElement();
    this.#setOpen(true);
    this.panel?.openTab("chat");
  }

  /** Collapses the rail and gives the focus back. */
  hide(): void {
    const hadFocus = this.matches(":focus-within");
    this.#setOpen(false);
    if (!hadFocus) return;
    this.renderRoot.querySelector<HTMLElement>(".launcher")?.focus();
    (this.#returnFocusTo as HTMLElement | null | undefined)?.focus?.({ preventScroll: true });
  }

  /** Expands or collapses the rail; with text selected in a message, quotes it. */
  toggle(): void {
    const selected = this.popup?.quote;
    if (selected) this.quote(selected);
    else if (this.open) this.hide();
    else this.show();
  }

  /** Puts a quote above the draft, and the focus in it. */
  quote(quote: Quote): void {
    this.popup?.dismiss();
    this.show();
    this.conversation?.draft.edit({ quote });
  }

  /**
   * Offers the rail a line from the page's own composer. Returns true if it is one of the rail's
   * commands, and the page must then not send it to the agent. A line that cannot be carried out
   * is kept in the rail's draft.
   */
  take(line: string): boolean {
    if (!parseCommand(line)) return false;
    const sessionKey = this.session;
    this.show();
    this.#taken.push({ line, sessionKey });
    this.#runTaken();
    return true;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    window.addEventListener("pagehide", this.#flush);
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    window.removeEventListener("pagehide", this.#flush);
    this.#use(undefined);
    this.#follow(undefined);
    this.#dropOwnClient();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!this.isConnected) return;
    if (this.client || !this.token || changed.has("url")) this.#dropOwnClient();
    const client = this.client ?? this.#connect();
    if (client !== this.#conversations?.client) this.#use(client);
    this.#follow(this.#conversations?.show(this.session));
  }

  protected override updated(): void {
    this.#passToken();
    this.#runTaken();
  }

  protected override render() {
    return html`
      <aside class="frame" part="panel" aria-label="Side chat" tabindex="-1" ?hidden=${!this.open}>
        <sidechat-panel
          .conversation=${this.conversation}
          .open=${this.open}
          .onCollapse=${() => this.hide()}
          .onCite=${(citation: Citation) => this.#cite(citation)}
        ></sidechat-panel>
        <sidechat-resizer .rail=${this}></sidechat-resizer>
      </aside>
      <button type="button" class="launcher" part="launcher" ?hidden=${this.open} @click=${this.show}>
        ${icon("chat")} Side chat
      </button>
      ${
        this.conversation
          ? html`<sidechat-popup
              .messages=${new HostMessages(this.messages)}
              .onAsk=${(quote: Quote) => this.quote(quote)}
            ></sidechat-popup>`
          : nothing
      }`;
  }

  /** A framework may pass a new function at each render, so the client gets one that stays. */
  get #clientToken(): string | TokenProvider | undefined {
    return typeof this.token === "function" ? this.#renew : this.token;
  }

  readonly #renew = () => (typeof this.token === "function" ? this.token() : (this.token ?? ""));

  #connect(): SidechatClient | undefined {
    const token = this.#clientToken;
    if (token && !this.#ownClient) {
      const url = this.url ?? import.meta.url.replace(/[^/]*$/, "");
      this.#ownClient = new SidechatClient({ url, token });
      this.#tokenInUse = token;
    }
    return this.#ownClient;
  }

  #dropOwnClient(): void {
    if (this.conversation?.client === this.#ownClient) this.#flush();
    this.#ownClient?.close();
    this.#ownClient = undefined;
  }

  /** A new token keeps the client, and so the thread on screen and the caret in the draft. */
  #passToken(): void {
    const token = this.#clientToken;
    if (!this.#ownClient || !token || token === this.#tokenInUse) return;
    this.#tokenInUse = token;
    this.#ownClient.useToken(token);
  }

  /** What a line means, and whose it is, are known only once the attempt to connect has ended. */
  #runTaken(): void {
    const conversations = this.#conversations;
    const ready = conversations && conversations.client.status !== "connecting";
    for (const taken of this.#taken.splice(0)) {
      const sessionKey = taken.sessionKey || this.session;
      if (ready && sessionKey) void this.panel?.take(conversations.of(sessionKey), taken.line);
      else this.#taken.push({ ...taken, sessionKey });
    }
  }

  #use(client: SidechatClient | undefined): void {
    this.#stopStatus?.();
    this.#conversations?.close();
    this.#conversations = client && new Conversations(client);
    this.#stopStatus = client?.on("status", (status) => {
      this.#updateNow();
      this.#tell("sidechat-status", { status });
    });
  }

  #follow(conversation: Conversation | undefined): void {
    if (conversation === this.conversation) return;
    for (const stop of this.#stops.splice(0)) stop();
    this.conversation = conversation;
    if (!conversation) return;
    const { sessionKey } = conversation;
    this.#stops = [
      conversation.on("asked", ({ question, selection }) =>
        this.#tell("sidechat-ask", { sessionKey, question, selection }),
      ),
      conversation.thread.on("ended", (exchange) =>
        this.#tell("sidechat-answer", { sessionKey, exchange }),
      ),
    ];
  }

  readonly #flush = () => this.conversation?.thread.flush();

  #setOpen(open: boolean): void {
    const changed = this.open !== open;
    this.open = open;
    this.#updateNow();
    if (changed) this.#tell("sidechat-toggle", { open });
  }

  /** The focus must move within the user's own event, or the next keys go astray. */
  #updateNow(): void {
    if (!this.isConnected) return;
    this.requestUpdate();
    this.performUpdate();
  }

  #escape(inside: boolean): boolean {
    if (this.popup?.dismiss()) return true;
    if (!inside || !this.open) return false;
    if (!this.panel?.dismiss()) this.hide();
    return true;
  }

  /** Returns whether the page has shown the message. */
  #cite(citation: Citation): boolean {
    const handled = !this.#tell("sidechat-cite", { ...citation, sessionKey: this.session ?? "" });
    const shown = handled || new HostMessages(this.messages).mark(citation.messageId);
    if (shown && matchMedia(COVERS_PAGE).matches) this.hide();
    return shown;
  }

  #tell<Name extends keyof RailEventMap>(
    name: Name,
    detail: RailEventMap[Name]["detail"],
  ): boolean {
    return fire(this, name, detail);
  }
}

define("sidechat-rail", SidechatRail);

declare global {
  interface HTMLElementTagNameMap {
    "sidechat-rail": SidechatRail;
  }
}
