import { html, nothing } from "lit";
import { query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { SidechatClient } from "../client/client.js";
import type { CiteDetail, SidechatRail } from "../rail/index.js";
import { Memory } from "../ui/memory.js";
import { define, Every, View, Watching } from "../ui/view.js";
import "./session-list.js";
import "./session-page.js";
import type { SessionPage } from "./session-page.js";
import { Address } from "./state/address.js";
import { LIST_POLL_MS, SessionDirectory } from "./state/session-directory.js";
import { signIn, welcome } from "./welcome.js";

/** Wide enough for the list, the transcript and the rail side by side. */
const roomy = matchMedia("(min-width: 900px)");

/** The control UI: the list of sessions, the open one, and the rail. */
export class App extends View {
  @state() private railOpen =
    roomy.matches && (Memory.ofBrowser().read<boolean>("railOpen") ?? true);
  @query("sidechat-rail") private rail?: SidechatRail;
  @query("sidechat-session") private page?: SessionPage;
  readonly #address = new Address();
  #connection?: { token: string; client: SidechatClient; directory: SessionDirectory };
  #landed = false;

  constructor() {
    super();
    new Watching(this, () => this.#address);
    new Watching(this, () => this.#connection?.client);
    new Watching(this, () => this.#connection?.directory);
    new Every(this, LIST_POLL_MS, () => this.#connection?.directory.refresh());
    document.addEventListener("keydown", (event) => this.#onKey(event));
  }

  protected override willUpdate(): void {
    const { token } = this.#address;
    if (token && token !== this.#connection?.token) this.#connect(token);
    this.#land();
    if (!this.#address.place.session) document.title = "sidechat";
  }

  protected override render() {
    const address = this.#address;
    if (!this.#connection || this.#connection.client.status === "unauthorized") {
      return signIn(this.#connection !== undefined, (text) => address.signIn(text));
    }
    const { client, directory } = this.#connection;
    const { session } = address.place;
    const railOpen = this.railOpen && session !== undefined;
    return html`<div class="layout" ?data-session=${session} ?data-rail=${railOpen}>
      <sidechat-sessions .client=${client} .directory=${directory} .current=${session}></sidechat-sessions>
      <main>
        <div role="status">
          ${
            client.status === "offline"
              ? html`<p class="notice offline belated">Can’t reach sidechat. Is it still running? This page reconnects by itself.</p>`
              : nothing
          }
        </div>
        ${session ? this.#sessionPage(client, directory, session) : welcome(client, directory, address)}
      </main>
      <sidechat-rail
        inline
        .client=${client}
        .session=${session}
        .open=${railOpen}
        ?hidden=${!session}
        @sidechat-toggle=${this.#onToggle}
        @sidechat-cite=${this.#onCite}
      ></sidechat-rail>
    </div>`;
  }

  #sessionPage(client: SidechatClient, directory: SessionDirectory, session: string) {
    return keyed(
      `${this.#connection?.token} ${session}`,
      html`<sidechat-session
        .client=${client}
        .directory=${directory}
        .place=${this.#address.place}
        .railOpen=${this.railOpen}
        .rail=${() => this.rail}
      ></sidechat-session>`,
    );
  }

  #connect(token: string): void {
    this.#connection?.client.close();
    const client = new SidechatClient({ url: new URL(".", location.href), token });
    const directory = new SessionDirectory(client);
    client.whenOnline(() => {
      this.#address.keepToken();
      void directory.refresh();
    });
    this.#connection = { token, client, directory };
  }

  /** Opens the newest session when the page first loads without one. */
  #land(): void {
    const sessions = this.#connection?.directory.sessions;
    if (this.#landed || !sessions) return;
    this.#landed = true;
    const session = sessions[0]?.sessionKey;
    if (session && roomy.matches && !this.#address.place.session) {
      this.#address.go({ session }, "replaceState");
    }
  }

  #onToggle({ detail: { open } }: CustomEvent<{ open: boolean }>): void {
    this.railOpen = open;
    if (roomy.matches) Memory.ofBrowser().write("railOpen", open);
    // On a phone the page is hidden behind the rail, and cannot take the focus back until it shows.
    this.performUpdate();
  }

  #onCite(event: CustomEvent<CiteDetail>): void {
    event.preventDefault();
    void this.page?.reveal(event.detail.messageId);
  }

  #onKey(event: KeyboardEvent): void {
    if (event.defaultPrevented) return;
    if (event.key === "Escape" && !(event.target instanceof HTMLInputElement)) this.rail?.hide();
    if (event.key === "k" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      this.#focusSearch();
    }
  }

  /** A narrow window hides the list for the rail, and a phone for the session as well. */
  #focusSearch(): void {
    const search = this.querySelector<HTMLElement>("input[type=search]");
    if (!search) return;
    if (!search.checkVisibility()) this.rail?.hide();
    if (!search.checkVisibility()) {
      this.#address.go({});
      this.performUpdate();
    }
    search.focus();
  }
}

define("sidechat-app", App);
