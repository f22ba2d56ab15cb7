import type { Message } from "../../client/protocol.js";
import { firstLine } from "../../ui/format.js";

/** What the transcript draws as one thing: a message, with its result if it is a tool call. */
export interface Row {
  message: Message;
  result?: Message;
}

/** The fields that say most about a call, best first. */
const TELLING_FIELDS = [
  "command",
  "cmd",
  "file_path",
  "pattern",
  "path",
  "query",
  "url",
  "description",
];

/** Every Codex patch starts with the same line; the next one names a file. */
const PATCHED_FILE = /^\s*\*{3} Begin Patch\r?\n\*{3} (\w+ File: .+)/;

export function rowsOf(messages: readonly Message[]): Row[] {
  const rows: Row[] = [];
  let unanswered: Row[] = [];
  for (const message of messages) {
    const call =
      message.role === "tool_result" &&
      unanswered.find((row) => row.message.callId === message.callId);
    if (call) {
      call.result = message;
      unanswered = unanswered.filter((row) => row !== call);
      continue;
    }
    const row = { message };
    rows.push(row);
    if (message.role === "tool_call") unanswered.push(row);
    // Calls without ids pair in order, and one that was interrupted must not shift later pairs.
    if (message.role === "user") unanswered = unanswered.filter((old) => old.message.callId);
  }
  return rows;
}

/** A call's input as named texts, so that commands and file contents keep their own line breaks. */
export function fieldsOf(input: string): [name: string, text: string][] {
  try {
    const parsed: unknown = JSON.parse(input);
    if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed))
      return [["input", input]];
    return Object.entries(parsed).map(([name, value]) => [
      name,
      typeof value === "string" ? value : JSON.stringify(value, null, 2),
    ]);
  } catch {
    return [["input", input]];
  }
}

/** One line that says what a call does. */
export function briefOf(input: string): string {
  const fields = new Map(fieldsOf(input));
  const name = TELLING_FIELDS.find((candidate) => fields.has(candidate));
  const text = name ? fields.get(name) : [...fields.values()].find((value) => !/^[[{]/.test(value));
  return PATCHED_FILE.exec(text ?? "")?.[1] ?? firstLine(text ?? "");
}

/** The start of an error. Its first line is often only an exit code. */
export function errorGist(error: string): string {
  const lines = error.trim().split(/\s*\n\s*/, 2);
  return lines.map(firstLine).join(" · ") || "Failed";
}
