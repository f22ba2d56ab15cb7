import { html, nothing, type PropertyValues } from "lit";
import { property, query, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import type { ConnectionStatus } from "../../client/client.js";
import { SidechatError } from "../../client/errors.js";
import type { Citation, Question } from "../../client/protocol.js";
import { mistyped, parseCommand } from "../../ui/commands.js";
import { icon, iconButton } from "../../ui/icons.js";
import { withoutCitations } from "../../ui/markdown-tokens.js";
import { define, View, Watching } from "../../ui/view.js";
import type { Conversation } from "../state/conversation.js";
import { type Card, card, citedMessage } from "./cards.js";
import "./composer.js";
import type { Composer } from "./composer.js";
import { FocusKeeper } from "./focus-keeper.js";
import "./notes-view.js";
import type { NotesView } from "./notes-view.js";
import "./thread-view.js";
import type { ThreadActions } from "./thread-view.js";

type Tab = "chat" | "notes";

const CONNECTION_NOTICES: Partial<Record<ConnectionStatus, string>> = {
  offline: "Can’t reach sidechat. Reconnecting… Questions will wait until it is back.",
  unauthorized: "sidechat refused this page’s token. It is wrong or has expired.",
};

/** What the expanded rail holds: the thread or the notes, and the way from typed lines to both. */
export class Panel extends View {
  @property({ attribute: false }) conversation?: Conversation;
  @property({ attribute: false }) open = false;
  @property({ attribute: false }) onCollapse = () => {};
  /** Returns whether the page has shown the message. */
  @property({ attribute: false }) onCite = (_citation: Citation) => false;
  @state() private tab: Tab = "chat";
  @state() private card?: Card;
  @query("sidechat-composer, sidechat-notes") private editor?: Composer | NotesView;

  constructor() {
    super();
    new Watching(this, () => this.conversation);
    new FocusKeeper(this);
  }

  override focus(): void {
    this.performUpdate();
    (this.editor ?? this.parentElement)?.focus();
  }

  openTab(tab: Tab): void {
    this.tab = tab;
    this.focus();
  }

  /** Closes whatever lies over the thread. Returns whether there was something. */
  dismiss(): boolean {
    if (this.querySelector<Composer>("sidechat-composer")?.dismiss()) return true;
    if (!this.card || this.tab !== "chat") return false;
    this.#closeCard();
    return true;
  }

  /**
   * Carries out a line from outside the rail, or keeps it in the draft with the reason. Its
   * conversation need not be the one on screen.
   */
  async take(conversation: Conversation, line: string): Promise<void> {
    if (await this.#run(conversation, line)) return;
    const { problem = "" } = conversation.draft;
    conversation.draft.merge({ text: line });
    conversation.draft.refuse(problem);
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const old = changed.get("conversation");
    if (old && old.sessionKey !== this.conversation?.sessionKey) this.card = undefined;
    if (!this.open || !this.conversation?.client.may("notes")) this.tab = "chat";
  }

  protected override render() {
    const { conversation } = this;
    const notice = conversation && CONNECTION_NOTICES[conversation.client.status];
    return html`${this.#header()}
      <div role="status">${notice ? html`<p class="notice belated">${notice}</p>` : nothing}</div>
      ${conversation ? this.#body(conversation) : html`<p class="empty">No session is open.</p>`}`;
  }

  #header() {
    const { client, thread, notes } = this.conversation ?? {};
    const held = (thread?.exchanges.length ?? 0) + (thread?.archive.threads.length ?? 0);
    const tab = (name: Tab, label: unknown) => html`<button
      type="button"
      class="tab"
      aria-pressed=${this.tab === name}
      @click=${() => this.openTab(name)}
    >${label}</button>`;
    const total = notes?.list.length
      ? html`<span class="badge">${notes.list.length}</span>`
      : nothing;
    return html`<div class="header" part="header">
      ${tab("chat", html`${icon("chat")} Side chat`)}
      ${client?.may("notes") ? tab("notes", html`${icon("note")} Notes ${total}`) : nothing}
      <span class="spacer"></span>
      ${
        this.tab === "chat" && held > 0 && !thread?.trashed
          ? iconButton("trash", "Clear side chat", () => this.#andFocus(() => thread?.trash()))
          : nothing
      }
      ${iconButton("close", "Collapse side chat", () => this.onCollapse())}
    </div>`;
  }

  #body(conversation: Conversation) {
    if (this.tab === "notes") {
      return html`<sidechat-notes .conversation=${conversation}></sidechat-notes>`;
    }
    const { thread, client, sessionKey } = conversation;
    return html`
      ${keyed(
        sessionKey,
        html`<sidechat-thread .conversation=${conversation} .actions=${this.#actions}></sidechat-thread>`,
      )}
      <div role="status">
        ${
          thread.canUndo
            ? html`<p class="toast">Side chat cleared.
                <button type="button" @click=${() => this.#andFocus(() => thread.undo())}>Undo</button>
              </p>`
            : nothing
        }
      </div>
      ${this.card ? card(this.card, client.info, () => this.#closeCard()) : nothing}
      <sidechat-composer .conversation=${conversation} .onSubmit=${() => this.#submit(conversation)}></sidechat-composer>`;
  }

  readonly #actions: ThreadActions = {
    ask: (question) => this.#andFocus(() => this.conversation?.ask(question)),
    edit: (question) => this.#andFocus(() => this.conversation?.edit(question)),
    note: (answer) => {
      // The agent has no numbered messages to look up.
      this.conversation?.draft.merge({ note: withoutCitations(answer).trim() });
      this.openTab("notes");
    },
    cite: async (citation) => {
      const { conversation } = this;
      if (this.onCite(citation) || !conversation) return;
      const cited = await citedMessage(conversation, citation);
      if (this.conversation === conversation) this.card = cited;
    },
  };

  #submit(conversation: Conversation): void {
    const { draft, notes } = conversation;
    const { text, quote, images } = draft.content;
    const command = parseCommand(text, conversation.client.info);
    const slip = mistyped(text);
    if (!text.trim()) {
      if (quote || images.length > 0) draft.refuse("Type a question to go with it.");
    } else if (slip) {
      draft.refuse(slip);
    } else if (command && command.kind !== "ask") {
      if (notes.saving) return;
      void this.#run(conversation, text).then((done) => {
        if (done && draft.content.text === text) draft.edit({ text: "" });
      });
    } else {
      const attached = images.length > 0 ? images : undefined;
      const question = {
        question: command?.text ?? text.trim(),
        selection: quote,
        images: attached,
      };
      if (this.#ask(conversation, question)) draft.clearQuestion();
    }
  }

  /** Resolves to whether the command was carried out; if not, the draft holds the reason. */
  async #run(conversation: Conversation, line: string): Promise<boolean> {
    const command = parseCommand(line, conversation.client.info);
    if (command?.kind === "help") {
      if (conversation === this.conversation) this.card = { kind: "help" };
      return true;
    }
    if (command?.kind !== "note") {
      return command?.text === "" || this.#ask(conversation, { question: command?.text ?? line });
    }
    const { notes, draft, client } = conversation;
    if (!client.may("notes")) {
      draft.refuse(
        client.info ? "Notes are not available here." : SidechatError.disconnected().message,
      );
      return false;
    }
    const typed = draft.content.text;
    const done = /^(list)?$/i.test(command.text) || (await notes.run(line));
    if (!done) draft.refuse(notes.reply?.text ?? "");
    else if (conversation === this.conversation && draft.content.text === typed) this.#showNotes();
    return done;
  }

  /** The focus stays out of the editor, where a question typed next would go to the agent. */
  #showNotes(): void {
    if (!this.matches(":focus-within")) return;
    this.tab = "notes";
    this.performUpdate();
    this.querySelector<NotesView>("sidechat-notes")?.focusList();
  }

  #ask(conversation: Conversation, question: Question): boolean {
    if (!question.question) {
      conversation.draft.refuse("Type a question after the command.");
      return false;
    }
    this.card = undefined;
    return conversation.ask(question);
  }

  #closeCard(): void {
    this.card = undefined;
    this.focus();
  }

  /** Moves on to the draft at once, since not every browser gives a clicked button the focus. */
  #andFocus(action: () => void): void {
    action();
    this.focus();
  }
}

define("sidechat-panel", Panel);
