import type { SidechatClient } from "../../client/client.js";
import type { Session, Source } from "../../client/protocol.js";
import { AGENTS } from "./sessions.js";

interface Found {
  sessions: Session[];
  sources: Source[];
  more: boolean;
}

/**
 * The newest sessions that match a query. The server knows a source by its key and not by the name
 * that the list shows, so words of such a name are also asked for as that key.
 */
export async function findSessions(
  client: SidechatClient,
  query: string,
  limit: number,
): Promise<Found> {
  const list = async ({ words, prefix }: Search) => {
    const page = await client.call("sessions.list", { query: words || undefined, limit });
    return { ...page, sessions: page.sessions.filter((s) => s.sessionKey.startsWith(prefix)) };
  };
  const pages = await Promise.all([{ words: query, prefix: "" }, ...byAgentName(query)].map(list));
  const byKey = new Map(pages.flatMap(({ sessions }) => sessions).map((s) => [s.sessionKey, s]));
  const all = [...byKey.values()].sort((a, b) => (b.updatedAt ?? 0) - (a.updatedAt ?? 0));
  return {
    sessions: all.slice(0, limit),
    sources: pages[0]?.sources ?? [],
    more: all.length > limit || pages.some(({ cursor }) => cursor !== undefined),
  };
}

interface Search {
  words: string;
  /** What a match's key starts with. */
  prefix: string;
}

function byAgentName(query: string): Search[] {
  const words = query.toLowerCase().split(/\s+/);
  return Object.entries(AGENTS).flatMap(([source, name]) => {
    const inName = (word: string) => ` ${name.toLowerCase()}`.includes(` ${word}`);
    if (!words.some((word) => inName(word) && !source.includes(word))) return [];
    const prefix = `${source}:`;
    return { words: [prefix, ...words.filter((word) => !inName(word))].join(" "), prefix };
  });
}
