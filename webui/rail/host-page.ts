import type { Quote } from "../client/protocol.js";

const MARK_MS = 2500;

export interface Highlight {
  quote: Quote;
  range: Range;
}

/** The embedding page's messages: the elements that match a selector. */
export class HostMessages {
  readonly #selector: string;

  constructor(selector: string) {
    this.#selector = selector;
  }

  /** What the user has selected in messages, if anything. */
  highlight(): Highlight | undefined {
    const selection = document.getSelection();
    if (!selection?.rangeCount || selection.isCollapsed) return undefined;
    const range = selection.getRangeAt(0).cloneRange();
    // A triple click ends the selection outside its paragraph, so one end in a message is enough.
    const message = this.#around(range.startContainer) ?? this.#around(range.endContainer);
    const text = selection.toString().replace(/^\s*\n|\s+$/g, "");
    if (!message || !text) return undefined;
    if (!this.#around(range.endContainer)) range.setEnd(message, message.childNodes.length);
    return { quote: { text, messageId: idOf(message) }, range };
  }

  /** Scrolls to a message and marks it for a moment. Returns whether it is on the page. */
  mark(messageId: string): boolean {
    const all = document.querySelectorAll<HTMLElement>(this.#selector);
    const message = [...all].find((element) => idOf(element) === messageId);
    if (!message) return false;
    message.scrollIntoView({ block: "center" });
    const marked = { outline: "2px solid #e0a526", outlineOffset: "4px" };
    const fade = [
      marked,
      { ...marked, offset: 0.8 },
      { ...marked, outline: "2px solid #e0a52600" },
    ];
    message.animate(fade, MARK_MS);
    return true;
  }

  #around(node: Node): HTMLElement | null | undefined {
    return (node instanceof Element ? node : node.parentElement)?.closest(this.#selector);
  }
}

function idOf(message: HTMLElement): string | undefined {
  return message.dataset.messageId || message.id || undefined;
}

/** The focused element, looking into open shadow roots. */
export function focusedElement(root: Document | ShadowRoot = document): Element | null {
  const element = root.activeElement;
  return (element?.shadowRoot && focusedElement(element.shadowRoot)) ?? element;
}
