import { html, nothing, type PropertyValues } from "lit";
import { property, query, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import type { SidechatClient } from "../client/client.js";
import type { Session } from "../client/protocol.js";
import type { SidechatRail } from "../rail/index.js";
import { mistyped } from "../ui/commands.js";
import { icon, iconButton } from "../ui/icons.js";
import "../ui/line-input.js";
import { Memory } from "../ui/memory.js";
import { define, Every, View, Watching } from "../ui/view.js";
import { Address, type Place } from "./state/address.js";
import { OpenSession } from "./state/open-session.js";
import type { SessionDirectory } from "./state/session-directory.js";
import { agentName, folderName, successorOf, titleOf } from "./state/sessions.js";
import { statusLine } from "./status-line.js";
import "./transcript.js";
import type { Transcript } from "./transcript.js";

const POLL_MS = 5000;

/** One session: its heading, status, transcript and command box. It lives as long as the session is open. */
export class SessionPage extends View {
  @property({ attribute: false }) client!: SidechatClient;
  @property({ attribute: false }) directory!: SessionDirectory;
  @property({ attribute: false }) place!: Place;
  @property({ attribute: false }) railOpen = false;
  @property({ attribute: false }) rail!: () => SidechatRail | undefined;
  @state() private line = "";
  @state() private problem?: string;
  @query("sidechat-transcript") private transcript?: Transcript;
  #session!: OpenSession;
  #memory!: Memory;
  /** Sessions that are no news: there when this one was opened, or offered and declined. */
  #known?: Set<string>;

  constructor() {
    super();
    new Watching(this, () => this.#session);
    new Watching(this, () => this.directory);
    new Every(this, POLL_MS, () => this.#session.poll());
  }

  override connectedCallback(): void {
    this.#session = new OpenSession(this.client, this.place.session ?? "");
    this.#memory = Memory.ofTab(location.pathname, this.#session.key);
    this.line = this.#memory.read("line") ?? "";
    super.connectedCallback();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#session.close();
  }

  async reveal(messageId: string): Promise<void> {
    await this.client.settled();
    await this.transcript?.reveal(messageId);
  }

  protected override willUpdate(): void {
    const { sessions } = this.directory;
    this.#known ??= sessions && new Set(sessions.map(({ sessionKey }) => sessionKey));
  }

  protected override updated(changed: PropertyValues<this>): void {
    document.title = `${titleOf(this.#info)} · sidechat`;
    if (changed.has("place") && this.place.message) void this.reveal(this.place.message);
  }

  get #info(): Session {
    const { key, status } = this.#session;
    const listed = this.directory.sessions?.find(({ sessionKey }) => sessionKey === key);
    return { sessionKey: key, ...listed, ...status?.session };
  }

  protected override render() {
    const info = this.#info;
    const { status } = this.#session;
    return html`
      <header>
        <a class="icon-button back" href="#" aria-label="All sessions">${icon("back")}</a>
        <span class="crumb" title=${info.workspace ?? nothing}>
          ${info.workspace ? folderName(info.workspace) : agentName(info.sessionKey)} /
        </span>
        <h1 dir="auto" title=${titleOf(info)}>${titleOf(info)}</h1>
        <sidechat-copy icon="link" label="Copy link" .text=${Address.hrefOf({ session: info.sessionKey })}></sidechat-copy>
        <button
          type="button"
          class="icon-button"
          aria-label="Toggle side chat"
          title="Side chat (Ctrl/⌘+Shift+S)"
          aria-expanded=${this.railOpen}
          @click=${() => this.rail()?.toggle()}
        >${icon("chat")}</button>
      </header>
      ${statusLine(status, (id) => this.reveal(id))}
      <div role="status">${this.#offerToFollow(info)}</div>
      <sidechat-transcript .session=${this.#session}></sidechat-transcript>
      ${this.#commandBox()}`;
  }

  #offerToFollow(current: Session) {
    const known = this.#known;
    const next = known && successorOf(current, this.directory.sessions ?? [], known);
    if (!next) return nothing;
    const decline = () => {
      known.add(next.sessionKey);
      this.requestUpdate();
    };
    return html`<div class="notice offer">
      <p>A new session started in this folder: <b dir="auto">${titleOf(next)}</b></p>
      <a class="pill" href=${Address.hrefOf({ session: next.sessionKey })}>Follow</a>
      ${iconButton("close", "Stay here", decline)}
    </div>`;
  }

  #commandBox() {
    return html`<div class="composer command-box">
      <sidechat-input
        label="Command"
        placeholder="Ask, or /note for the agent"
        .value=${live(this.line)}
        .server=${this.client.info}
        .onEdit=${(line: string) => this.#type(line)}
        .onSubmit=${() => this.#submit()}
      ></sidechat-input>
      ${iconButton("send", "Run command", () => this.#submit())}
      ${this.problem ? html`<p class="problem" role="alert">${this.problem}</p>` : nothing}
    </div>`;
  }

  #type(line: string): void {
    this.line = line;
    this.problem = undefined;
    this.#memory.write("line", line || undefined);
  }

  /** This page cannot talk to the agent, so plain text is a side question. */
  #submit(): void {
    const rail = this.rail();
    this.problem = mistyped(this.line);
    if (!rail || !this.line.trim() || this.problem) return;
    if (!rail.take(this.line)) rail.take(`/side ${this.line}`);
    this.#type("");
  }
}

define("sidechat-session", SessionPage);
