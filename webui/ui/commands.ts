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
export function completions(line: string, server?: Pick<ServerInfo, "btw">): Command[] {
  if (!/^\/[a-z]*$/i.test(line)) return [];
  return commands(server).filter(({ name }) => name.startsWith(line.slice(1).toLowerCase()));
}
