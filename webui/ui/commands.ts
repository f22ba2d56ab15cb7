import type { ServerInfo } from "../client/protocol.js";

export type CommandKind = "ask" | "note" | "help";

export interface Command {
  name: string;
  argument: string;
  kind: CommandKind;
  description: string;
}

const ASK = { kind: "ask", argument: "question", description: "Ask in the side chat" } as const;
const NOTE = { kind: "note", argument: "text", description: "Leave the agent a note" } as const;

export function commands(server?: Pick<ServerInfo, "btw">): Command[] {
  return [
    { name: "btw", ...(server?.btw === "note" ? NOTE : ASK) },
    { name: "side", ...ASK },
    { name: "note", ...NOTE },
    { name: "help", kind: "help", argument: "", description: "Show commands and keys" },
  ];
}

/** The commands that the token may run. The others are still recognised, to be refused. */
export function offered(server?: Pick<ServerInfo, "btw" | "scopes">): Command[] {
  const mayNote = server?.scopes.includes("notes") ?? true;
  return commands(server).filter(({ kind }) => kind !== "note" || mayNote);
}

/**
 * Tells a command from other text without asking the server: a host's composer must know at once,
 * and offline too, or a side question would go to the agent.
 */
export function parseCommand(
  line: string,
  server?: Pick<ServerInfo, "btw">,
): { kind: CommandKind; text: string } | undefined {
  const [head = "", name = ""] = /^[\s\p{Cf}]*\/([a-z]+)(?:\s|$)/iu.exec(line) ?? [];
  const kind = commands(server).find((command) => command.name === name.toLowerCase())?.kind;
  return kind && { kind, text: line.slice(head.length).trim() };
}

/** The commands that a half-typed name could become. */
export function completions(line: string, server?: Pick<ServerInfo, "btw" | "scopes">): Command[] {
  if (!/^\/[a-z]*$/i.test(line)) return [];
  return offered(server).filter(({ name }) => name.startsWith(line.slice(1).toLowerCase()));
}

/**
 * Why a line is not taken for a question, if it looks meant as a command: a name alone, or one slip
 * away from a command's. A question may well start with a path, such as "/tmp is full, why?".
 */
export function mistyped(line: string): string | undefined {
  const [head, name = ""] = /^[\s\p{Cf}]*\/([a-z]*)(?:[:,]|\s|$)/iu.exec(line) ?? [];
  if (!head || parseCommand(line)) return undefined;
  const alone = line.slice(head.length).trim() === "";
  const near = commands().some((command) => withinOneSlip(name.toLowerCase(), command.name));
  if (!alone && !near) return undefined;
  return "There is no such command; /help lists them. To ask this as it is, put /side before it.";
}

/** A slip is a letter added, dropped or changed, or two neighbours swapped. */
function withinOneSlip(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const sameAfter = (inA: number, inB: number) => a.slice(at + inA) === b.slice(at + inB);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && sameAfter(2, 2);
  return swapped || sameAfter(1, 0) || sameAfter(0, 1) || sameAfter(1, 1);
}
