import type { Exchange, ThreadEvent } from "./protocol.js";

/** The thread after an event. Exchanges that the event does not touch keep their identity. */
export function applyThreadEvent(exchanges: readonly Exchange[], event: ThreadEvent): Exchange[] {
  switch (event.type) {
    case "exchange":
      return exchanges.some(({ id }) => id === event.exchange.id)
        ? exchanges.map((old) => (old.id === event.exchange.id ? event.exchange : old))
        : [...exchanges, event.exchange];
    case "delta":
      return exchanges.map((old) =>
        old.id === event.exchangeId ? { ...old, answer: old.answer + event.text } : old,
      );
    case "removed":
      return exchanges.filter(({ id }) => id !== event.exchangeId);
    case "cleared":
      return [];
    default:
      // A newer server may send kinds that this client does not know.
      return [...exchanges];
  }
}

export function isRunning({ status }: Exchange): boolean {
  return status === "preparing" || status === "answering";
}
