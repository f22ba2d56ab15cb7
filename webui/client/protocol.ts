/** The server's methods and events as types. Times are epoch milliseconds. */

export type Role = "user" | "assistant" | "tool_call" | "tool_result" | "summary";
export type Thinking = "off" | "low" | "medium" | "high";
export type Scope = "ask" | "read" | "notes" | "host";

export type Reason =
  | "invalid_params"
  | "internal_error"
  | "session_not_found"
  | "history_unavailable"
  | "busy"
  | "rate_limited"
  | "model_unavailable"
  | "model_rejected"
  | "timeout"
  | "cancelled"
  | "forbidden"
  | "limit_exceeded"
  | "store_unavailable";

export interface Message {
  id: string;
  role: Role;
  text: string;
  tool?: string;
  callId?: string;
  isError?: boolean;
  cut?: boolean;
  ts?: number;
}

export interface Session {
  sessionKey: string;
  title?: string;
  model?: string;
  running?: boolean;
  updatedAt?: number;
  workspace?: string;
}

export interface Source {
  name: string;
  location?: string;
  error?: string;
}

export interface HistoryPage {
  messages: Message[];
  more: boolean;
  /** The position of the first message in the session, from 0. */
  offset: number;
  total: number;
}

/** A message that an answer cites as `[#ref]`. */
export interface Citation {
  ref: number;
  messageId: string;
}

export interface Excerpt extends Citation {
  text: string;
  tool?: string;
  ts?: number;
}

export interface SessionStatus {
  session: Session;
  total: number;
  summary: string;
  task?: Excerpt;
  request?: Excerpt;
  lastError?: Excerpt;
  latest?: Excerpt;
  pending: Excerpt[];
  files: (Citation & { path: string })[];
  plan?: Citation & { items: { text: string; status: "pending" | "in_progress" | "completed" }[] };
  subAgents: { task: string; doing?: string; updatedAt?: number }[];
  lastWriteAt?: number;
  idleMs?: number;
}

/** Highlighted text, and the message that it is in. */
export interface Quote {
  text: string;
  messageId?: string;
}

export interface Image {
  mediaType: string;
  /** Base64. */
  data: string;
}

export interface Question {
  question: string;
  selection?: Quote;
  exchangeId?: string;
  thinking?: Thinking;
  model?: string;
  images?: Image[];
}

export interface Problem {
  reason: Reason;
  message: string;
  retryable: boolean;
  retryAfterMs?: number;
}

export interface Exchange {
  id: string;
  question: string;
  selection?: Quote;
  imageCount?: number;
  askedAt: number;
  status: "preparing" | "answering" | "done" | "failed";
  phase?: "thinking" | "tool";
  tool?: string;
  answer: string;
  sources: Citation[];
  model?: string;
  truncated?: boolean;
  usage?: { inputTokens: number; outputTokens: number; cachedTokens?: number };
  saw?: { shown: number; total: number; newestAt?: number };
  error?: Problem;
  endedAt?: number;
}

export interface Note {
  id: string;
  text: string;
  addedAt: number;
  deliveredAt?: number;
}

export interface Limits {
  messageBytes: number;
  subscriptions: number;
  batch: number;
  questionBytes: number;
  selectionBytes: number;
  images: number;
  threadExchanges: number;
  threadBytes: number;
  noteBytes: number;
  notesBytes: number;
  contextBytes: number;
  idleExpiryMs: number;
  asksPerMinute: number;
  maxRunning: number;
}

export interface ServerInfo {
  version: string;
  user: string;
  scopes: Scope[];
  startedAt: number;
  btw: "ask" | "note";
  /** The first is the default. */
  models: string[];
  limits: Limits;
}

export type ThreadEvent =
  | { type: "exchange"; exchange: Exchange }
  | { type: "delta"; exchangeId: string; text: string }
  | { type: "removed"; exchangeId: string }
  | { type: "cleared"; reason: "user" | "reset" };

export type SessionEvent =
  | { type: "messages"; messages: Message[] }
  | { type: "notes"; notes: Note[] }
  | { type: "replaced" }
  | { type: "reset" };

export type OneShotEvent =
  { type: "delta"; exchangeId: string; text: string } | { type: "side_result"; exchange: Exchange };

type Empty = Record<string, never>;
type Keyed<Rest = unknown> = { sessionKey: string } & Rest;
type Pushed = Keyed<{ messages: object[]; title?: string; model?: string; running?: boolean }>;

export interface Notifications {
  "sidechat.event": Keyed<ThreadEvent>;
  "sessions.event": Keyed<SessionEvent>;
  "btw.event": Keyed<OneShotEvent>;
}

export interface Methods {
  "server.info": (params: Empty) => ServerInfo;
  "sessions.list": (params: { query?: string; limit?: number; cursor?: string }) => {
    sessions: Session[];
    cursor?: string;
    sources: Source[];
  };
  "sessions.history": (
    params: Keyed<{ limit?: number; before?: string; after?: string; around?: string }>,
  ) => HistoryPage;
  "sessions.status": (params: Keyed) => SessionStatus;
  "sessions.watch": (params: Keyed) => Empty;
  "sessions.unwatch": (params: Keyed) => Empty;
  "sessions.put": (params: Pushed) => Empty;
  "sessions.append": (params: Pushed) => Empty;
  "sessions.reset": (params: Keyed) => Empty;
  "sessions.delete": (params: Keyed) => Empty;
  "sidechat.open": (params: Keyed) => Keyed<{ exchanges: Exchange[] }>;
  "sidechat.ask": (params: Keyed<Question>) => Exchange;
  "sidechat.cancel": (params: Keyed<{ exchangeId?: string }>) => Empty;
  "sidechat.clear": (params: Keyed) => Empty;
  "sidechat.close": (params: Keyed) => Empty;
  "btw.ask": (params: Keyed<Question>) => Exchange;
  "btw.cancel": (params: { exchangeId: string }) => Empty;
  "notes.add": (params: Keyed<{ text: string }>) => { note: Note; ack: string; hint?: string };
  "notes.list": (params: Keyed) => { notes: Note[]; hint?: string };
  "notes.deliver": (params: Keyed<{ onlyNew?: boolean }>) => { prompt: string };
  "notes.remove": (params: Keyed<{ id: string }>) => Empty;
  "notes.clear": (params: Keyed) => Empty;
  "commands.list": (params: Empty) => {
    commands: { name: string; usage: string; description: string }[];
  };
  "commands.parse": (params: { line: string }) => {
    kind: "ask" | "note" | "help" | "none";
    text: string;
  };
  "commands.run": (params: Keyed<{ line: string }>) => { handled: boolean; reply?: string };
}

export type Params<M extends keyof Methods> = Parameters<Methods[M]>[0];
export type Result<M extends keyof Methods> = ReturnType<Methods[M]>;
