import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import type { SidechatClient } from "../client/client.js";
import type { Session } from "../client/protocol.js";
import { ago } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { Memory } from "../ui/memory.js";
import { define, Every, isComposing, View, Watching } from "../ui/view.js";
import { Address } from "./state/address.js";
import { LIST_POLL_MS, SessionDirectory } from "./state/session-directory.js";
import { agentName, byProject, type Project, titleOf } from "./state/sessions.js";

const NEXT_THEME = { system: "light", light: "dark", dark: "system" } as const;

/** The sidebar: search, sessions by project, and the theme. Tab stops once; the arrows move. */
export class SessionList extends View {
  @property({ attribute: false }) client!: SidechatClient;
  /** All sessions. Matches are held apart, so that a search hides nothing from the rest of the page. */
  @property({ attribute: false }) directory!: SessionDirectory;
  @property() current?: string;
  @state() private found?: SessionDirectory;
  @state() private theme = Memory.ofBrowser().read<keyof typeof NEXT_THEME>("theme") ?? "system";

  constructor() {
    super();
    new Watching(this, () => this.directory);
    new Watching(this, () => this.found);
    new Every(this, LIST_POLL_MS, () => this.found?.refresh());
  }

  protected override render() {
    const shown = this.found?.sessions ? this.found : this.directory;
    const { sessions = [], problem, query } = shown;
    const projects = byProject(sessions);
    const stop = sessions.find(({ sessionKey }) => sessionKey === this.current) ?? sessions[0];
    const down = this.directory.sources.filter(({ error }) => error);
    return html`<nav aria-label="Sessions" @keydown=${this.#onKey}>
      <div class="brand">
        <img src="icon.svg" alt="" /> sidechat <span class="spacer"></span>
        ${iconButton("theme", `Theme: ${this.theme}`, () => this.#nextTheme())}
      </div>
      <label class="field">
        ${icon("search")}
        <input type="search" aria-label="Search sessions" placeholder="Search sessions" @input=${this.#search} />
      </label>
      <div class="projects">
        ${problem ? html`<p class="problem" role="alert">${problem}</p>` : nothing}
        ${down.map(({ name, error }) => html`<p class="problem">${agentName(name)}: ${error}</p>`)}
        ${repeat(
          projects,
          ({ workspace }) => workspace,
          (project) => this.#project(project, stop),
        )}
        ${query && sessions.length === 0 ? html`<p class="hint">No session matches.</p>` : nothing}
        ${this.#more(shown)}
      </div>
    </nav>`;
  }

  protected override updated(): void {
    document.documentElement.dataset.theme = this.theme;
  }

  #project({ name, workspace, sessions }: Project, stop?: Session) {
    return html`<h2 title=${workspace ?? nothing}>${icon("folder")} <span>${name}</span></h2>
      <ul>${repeat(
        sessions,
        ({ sessionKey }) => sessionKey,
        (s) => this.#session(s, s === stop),
      )}</ul>`;
  }

  #session(session: Session, tabStop: boolean) {
    const { sessionKey, running, updatedAt } = session;
    const facts = [agentName(sessionKey), running && "active", updatedAt && ago(updatedAt)];
    return html`<li>
      <a
        href=${Address.hrefOf({ session: sessionKey })}
        title=${titleOf(session)}
        tabindex=${tabStop ? 0 : -1}
        aria-current=${sessionKey === this.current ? "page" : nothing}
      >
        <span dir="auto">${titleOf(session)}</span>
        <small>${running ? html`<span class="pulse"></span>` : nothing}${facts.filter(Boolean).join(" · ")}</small>
      </a>
    </li>`;
  }

  #more(shown: SessionDirectory) {
    if (shown.canShowMore) {
      return html`<button type="button" class="pill" @click=${() => shown.showMore()}>Show more</button>`;
    }
    return shown.hasMore ? html`<p class="hint">Search to find older sessions.</p>` : nothing;
  }

  #search({ target }: Event): void {
    const { value } = target as HTMLInputElement;
    this.found = value.trim() ? (this.found ?? new SessionDirectory(this.client)) : undefined;
    this.found?.search(value);
  }

  #onKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const stops = [...this.querySelectorAll<HTMLElement>("input, a")];
    const at = stops.indexOf(event.target as HTMLElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && at === 0) stops[1]?.click();
    if (!step || at < 0) return;
    event.preventDefault();
    stops[at + step]?.focus();
  }

  #nextTheme(): void {
    this.theme = NEXT_THEME[this.theme];
    Memory.ofBrowser().write("theme", this.theme);
  }
}

define("sidechat-sessions", SessionList);
