interface Replacement {
  old_string: string;
  new_string: string;
  replace_all?: unknown;
}

/** A call that replaces text in a file, as a diff. Any other call gives nothing. */
export function diffOf(input: string): { path: string; text: string } | undefined {
  try {
    const call = JSON.parse(input);
    const edits: unknown[] = Array.isArray(call.edits) ? call.edits : [call];
    if (typeof call.file_path !== "string" || edits.length === 0) return undefined;
    if (!edits.every(isReplacement)) return undefined;
    return { path: call.file_path, text: edits.map(hunk).join("\n\n") };
  } catch {
    return undefined;
  }
}

function isReplacement(edit: unknown): edit is Replacement {
  const { old_string, new_string } = Object(edit);
  return typeof old_string === "string" && typeof new_string === "string";
}

/** The lines that both texts start or end with are context. */
function hunk({ old_string, new_string, replace_all }: Replacement): string {
  const [before, after] = [linesOf(old_string), linesOf(new_string)];
  const most = Math.min(before.length, after.length);
  let head = 0;
  while (head < most && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const marked = (mark: string, lines: string[]) => lines.map((line) => `${mark} ${line}`);
  return [
    ...(replace_all ? ["@@ every occurrence @@"] : []),
    ...marked(" ", before.slice(0, head)),
    ...marked("-", before.slice(head, before.length - tail)),
    ...marked("+", after.slice(head, after.length - tail)),
    ...marked(" ", before.slice(before.length - tail)),
  ].join("\n");
}

function linesOf(text: string): string[] {
  return text ? text.split("\n") : [];
}
