import { expect, test } from "@playwright/test";
import { diffOf } from "../../app/state/diff.js";
import { briefOf, rowsOf } from "../../app/state/rows.js";
import { byProject, successorOf } from "../../app/state/sessions.js";
import type { Message, Role } from "../../client/protocol.js";
import { mistyped, parseCommand } from "../../ui/commands.js";
import { ago, duration, size } from "../../ui/format.js";
import { safeUrl, tokenize, withoutCitations } from "../../ui/markdown-tokens.js";
import { seeded } from "../support/random.js";

test("a command is a known name followed by space or nothing", () => {
  expect(parseCommand("\uFEFF /BTW\u00A0why\r\nnot? ")).toEqual({
    kind: "ask",
    text: "why\r\nnot?",
  });
  expect(parseCommand("/btw x", { btw: "note" })).toEqual({ kind: "note", text: "x" });
  expect(parseCommand("/help")).toEqual({ kind: "help", text: "" });
  for (const line of ["/notes", "/side/effects.ts", "see /btw", "/", ""]) {
    expect(parseCommand(line), line).toBeUndefined();
  }
});

test("a mistyped command is told from a question that starts with a path", () => {
  for (const line of ["/notes a b", " /NTOE a", "/bt why", "/sode a", "/note: a", "/clear", "/"]) {
    expect(mistyped(line), line).toBeDefined();
  }
  for (const line of [
    "/tmp is full, why?",
    "/notes.md is?",
    "/side/a.ts",
    "/help",
    "/ is full",
    "",
  ]) {
    expect(mistyped(line), line).toBeUndefined();
  }
});

test("citations are found in prose, but not in code or links", () => {
  const refsIn = (text: string) => JSON.stringify(tokenize(text)).match(/"refs":[^\]]*]/g) ?? [];
  expect(refsIn("a [#1][#2], **[#3, #4]**")).toEqual(['"refs":[1]', '"refs":[2]', '"refs":[3,4]']);
  expect(refsIn("[#7]: timeout")).toEqual(['"refs":[7]']);
  expect(refsIn("`a[#1]` [#2](https://example.com)\n```\n[#3]\n```")).toEqual([]);
  expect(withoutCitations("It failed [#3] [#4, #5].")).toBe("It failed.");
});

test("a note loses an answer's citations, and keeps its code and links whole", () => {
  const kept = "`a [#1]` [#1](https://example.com)\n\n```\nb [#1]\n```\n\n    c [#1]\n\n";
  expect(withoutCitations(`A [#1] ${kept}- **d [#1]**\n  > e [#2]\n\n| f [#1] |\n| - |`)).toBe(
    `A ${kept}- **d**\n  > e\n\n| f |\n| - |`,
  );
});

test("no mix of markup, whole or cut short, yields an HTML token", () => {
  const pieces = [
    "<b>",
    "<script>",
    "<!--",
    "</div>",
    "\n",
    "\n\n",
    "> ",
    "- ",
    "`",
    "```",
    "**",
    "[",
    "](",
    ")",
    "[#1]",
    "|",
    "x",
    " ",
  ];
  const random = seeded(7);
  for (let round = 0; round < 2000; round++) {
    const text = Array.from({ length: random(30) }, () => pieces[random(pieces.length)]).join("");
    expect(JSON.stringify(tokenize(text)), text).not.toContain('"type":"html"');
  }
});

test("nesting too deep to parse is shown as it is", () => {
  const text = `${">".repeat(20_000)} deep`;
  expect(
    tokenize(text)
      .map(({ raw }) => raw)
      .join(""),
  ).toBe(text);
});

test("a paragraph of marks that never close is read in pieces, with nothing lost", () => {
  const text = `${"**/*.js ".repeat(8000)}\nlast [#1]`;
  const [paragraph] = tokenize(text);
  const inline = paragraph?.type === "paragraph" ? paragraph.tokens : [];
  expect(inline.map(({ raw }) => raw).join("")).toBe(text);
  expect(inline.slice(-3).map(({ type }) => type)).toEqual(["br", "text", "citation"]);
});

test("only web and mail addresses are linked", () => {
  expect(["HTTPS://example.com", "mailto:a@example.com"].every(safeUrl)).toBe(true);
  const others = [
    "javascript:x",
    " javascript:x",
    "data:text/html,x",
    "//example.com",
    "/a",
    "#token=x",
  ];
  expect(others.filter(safeUrl)).toEqual([]);
});

test("results pair with their calls by id, or else in order", () => {
  const pairs = (...messages: [string, Role, string?][]) =>
    rowsOf(messages.map(([id, role, callId]): Message => ({ id, role, callId, text: "" }))).map(
      ({ message, result }) => message.id + (result?.id ?? ""),
    );
  expect(
    pairs(
      ["a", "tool_call", "1"],
      ["b", "tool_call", "2"],
      ["B", "tool_result", "2"],
      ["A", "tool_result", "1"],
    ),
  ).toEqual(["aA", "bB"]);
  expect(
    pairs(
      ["X", "tool_result"],
      ["a", "tool_call"],
      ["u", "user"],
      ["b", "tool_call"],
      ["B", "tool_result"],
    ),
  ).toEqual(["X", "a", "u", "bB"]);
});

test("a call is summed up by its most telling input", () => {
  expect(briefOf('{"description":"Run tests","command":"make test\\nmake lint"}')).toBe(
    "make test",
  );
  expect(briefOf("\n*** Begin Patch\n")).toBe("*** Begin Patch");
  expect(briefOf("*** Begin Patch\n*** Add File: a.js\n+x")).toBe("Add File: a.js");
  expect(briefOf('{"todos":[]}')).toBe("");
});

test("replacements become a diff, and no other call does", () => {
  const textOf = (call: object) => diffOf(JSON.stringify({ file_path: "f", ...call }))?.text;
  expect(textOf({ old_string: "a\nb\na", new_string: "a\na" })).toBe("  a\n- b\n  a");
  expect(textOf({ old_string: "a", new_string: "a\na" })).toBe("  a\n+ a");
  const edits = [
    { old_string: "", new_string: "x" },
    { old_string: "y", new_string: "", replace_all: true },
  ];
  expect(textOf({ edits })).toBe("+ x\n\n@@ every occurrence @@\n- y");
  expect([{ content: "x" }, { edits: [null] }].map(textOf)).toEqual([undefined, undefined]);
  expect(["null", '{"file_path":"cut'].map(diffOf)).toEqual([undefined, undefined]);
});

test("folders with the same name stay apart, and only a new session is a successor", () => {
  const at = (sessionKey: string, workspace: string, updatedAt: number) => ({
    sessionKey,
    workspace,
    updatedAt,
  });
  const current = at("a", "/x/app", 1);
  const sessions = [at("d", "/y/app", 4), at("c", "/x/app", 3), at("b", "/x/app", 2), current];
  expect(byProject(sessions).map(({ name }) => name)).toEqual(["/y/app", "/x/app"]);
  expect(successorOf(current, sessions, new Set("c"))?.sessionKey).toBe("b");
  expect(successorOf(current, sessions, new Set("bc"))).toBeUndefined();
});

test("sizes round up and durations round down", () => {
  expect([65_536, 65_537].map(size)).toEqual(["64 KiB", `${(64.1).toLocaleString()} KiB`]);
  expect([-5, 59_999, 7_200_000].map(duration)).toEqual(["0 s", "59 s", "2 h"]);
});

test("ages are in hours for two days, as the server's are", () => {
  const ages = [-1, 0.9, 59, 46 * 60, 48 * 60].map((minutes) => ago(0, minutes * 60_000));
  expect(ages).toEqual(["just now", "just now", "59 min ago", "46 h ago", "2 days ago"]);
});
