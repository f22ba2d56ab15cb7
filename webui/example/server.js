/**
 * A host with its own agent and page. It pushes its session to sidechat with the access token,
 * and gives its page a token for that one session.
 */
import { createHmac } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";

const { SIDECHAT_URL = "http://127.0.0.1:7878", SIDECHAT_TOKEN, PORT = "7879" } = process.env;
if (!SIDECHAT_TOKEN) {
  console.error("Set SIDECHAT_TOKEN to the access token that sidechat was started with.");
  process.exit(2);
}

const TOKEN_SECONDS = 900;
const sessionKey = "push:trip";
const messages = [
  { id: "1", role: "user", text: "Plan a train trip from Vienna to Ljubljana for Friday." },
  { id: "2", role: "assistant", text: "The direct train takes six hours. Reserve a seat." },
];

async function call(method, params) {
  const response = await fetch(`${SIDECHAT_URL}/rpc`, {
    method: "POST",
    headers: { authorization: `Bearer ${SIDECHAT_TOKEN}`, "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { sessionKey, ...params } }),
  });
  if (!response.ok) throw new Error(`sidechat answered HTTP ${response.status}`);
  const { result, error } = await response.json();
  if (error) throw new Error(error.message);
  return result;
}

/** A real host takes `sub` from its own sign-in, and lists only that user's sessions. */
function scopedToken() {
  const exp = Math.floor(Date.now() / 1000) + TOKEN_SECONDS;
  const claims = { sub: "guest", exp, sessions: [sessionKey], scope: "ask notes" };
  const signed = [{ alg: "HS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", SIDECHAT_TOKEN).update(signed).digest("base64url")}`;
}

const push = () => call("sessions.put", { messages, title: "Train trip" });

/** Stands in for the agent's turn. A real one puts `prompt` before its next model request. */
async function takeTurn(text) {
  const { prompt } = await call("notes.deliver", { onlyNew: true });
  const reply = prompt ? "I have read your notes, and will plan with them." : "I will plan for it.";
  messages.push(
    { id: `${messages.length + 1}`, role: "user", text },
    { id: `${messages.length + 2}`, role: "assistant", text: reply },
  );
  await push();
}

async function respond(request) {
  switch (`${request.method} ${request.url}`) {
    case "GET /": {
      const page = await readFile(new URL("index.html", import.meta.url), "utf8");
      return ["text/html", page.replace("http://127.0.0.1:7878", SIDECHAT_URL)];
    }
    case "GET /token":
      await push();
      return ["text/plain", scopedToken()];
    case "POST /messages":
      await takeTurn(await readText(request));
      return ["application/json", JSON.stringify(messages)];
    case "GET /messages":
      return ["application/json", JSON.stringify(messages)];
    default:
      return ["text/plain", "Not found", 404];
  }
}

createServer(async (request, response) => {
  const [type, body, status = 200] = await respond(request).catch((error) => [
    "text/plain",
    error.message,
    502,
  ]);
  response.writeHead(status, { "content-type": `${type}; charset=utf-8` }).end(body);
}).listen(Number(PORT), "127.0.0.1", () => console.log(`Open http://127.0.0.1:${PORT}/`));
