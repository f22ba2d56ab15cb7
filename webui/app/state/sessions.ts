import type { Session } from "../../client/protocol.js";

export const AGENTS: Record<string, string> = {
  claude: "Claude Code",
  codex: "Codex",
  openclaw: "OpenClaw",
  push: "Pushed",
  http: "History endpoint",
};

export interface Project {
  name: string;
  workspace?: string;
  sessions: Session[];
}

export function agentName(sourceOrKey: string): string {
  const [source = ""] = sourceOrKey.split(":");
  return AGENTS[source] ?? source;
}

export function titleOf({ title, sessionKey }: Session): string {
  return title?.trim() || sessionKey;
}

export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** Groups by folder, in the order of each folder's newest session. */
export function byProject(sessions: readonly Session[]): Project[] {
  const projects = new Map<string | undefined, Project>();
  for (const session of sessions) {
    const { workspace } = session;
    const name = workspace ? folderName(workspace) : "No folder";
    const project = projects.get(workspace) ?? { name, workspace, sessions: [] };
    project.sessions.push(session);
    projects.set(workspace, project);
  }
  const all = [...projects.values()];
  const shared = (name: string) => all.filter((project) => project.name === name).length > 1;
  return all.map((p) => (shared(p.name) ? { ...p, name: p.workspace ?? p.name } : p));
}

/** The session that the agent seems to have moved on to: new, in the same folder, and more recent. */
export function successorOf(
  current: Session,
  sessions: readonly Session[],
  known: ReadonlySet<string>,
): Session | undefined {
  return sessions.find(
    ({ sessionKey, workspace, updatedAt = 0 }) =>
      workspace !== undefined &&
      workspace === current.workspace &&
      updatedAt > (current.updatedAt ?? 0) &&
      sessionKey !== current.sessionKey &&
      !known.has(sessionKey),
  );
}
