import { html } from "lit";
import type { Citation, ServerInfo } from "../../client/protocol.js";
import { offered } from "../../ui/commands.js";
import { iconButton } from "../../ui/icons.js";
import type { Conversation } from "../state/conversation.js";

/** Something shown for a moment above the composer, and no part of the thread. */
export type Card = { kind: "help" } | { kind: "message"; ref: number; text: string };

const KEYS = [
  ["Shift+Enter", "New line"],
  ["Esc", "Collapse"],
  ["Ctrl/⌘+Shift+S", "Toggle, or quote the selection"],
];

export function card(content: Card, server: ServerInfo | undefined, close: () => void) {
  const title = content.kind === "help" ? "Commands and keys" : `Message #${content.ref}`;
  return html`<section class="card" aria-label=${title} aria-live="polite">
    <div class="card-head">${title} ${iconButton("close", "Dismiss", close)}</div>
    <div class="card-body" tabindex="0">
      ${content.kind === "help" ? help(server) : html`<p class="verbatim" dir="auto">${content.text}</p>`}
    </div>
  </section>`;
}

function help(server: ServerInfo | undefined) {
  const commands = offered(server);
  const mayNote = commands.some(({ kind }) => kind === "note");
  const rows = [
    ...commands.map(({ name, argument, description }) => [`/${name} ${argument}`, description]),
    ...(mayNote ? [["/note remove N", "Remove a note; also list and clear"]] : []),
    ...KEYS,
  ];
  return html`<dl>${rows.map(([term, meaning]) => html`<dt>${term}</dt><dd>${meaning}</dd>`)}</dl>`;
}

/** Loads a cited message that the page does not show, if the token may read it. */
export async function citedMessage(
  { client, sessionKey }: Conversation,
  { ref, messageId }: Citation,
): Promise<Card> {
  const message = await client
    .call("sessions.history", { sessionKey, around: messageId, limit: 1 })
    .then(
      ({ messages }) => messages.find(({ id }) => id === messageId),
      () => undefined,
    );
  return { kind: "message", ref, text: message?.text ?? "This message is not on the page." };
}
