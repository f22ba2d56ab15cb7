import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { createInterface } from "node:readline";
import { TOKEN } from "../../test/support/server.js";
import { median, medianMs, report, scaled, timed, together, warmMs } from "../measure.js";
import { post } from "../model.js";
import type { Rig } from "../rig.js";

const SESSION_LENGTH = 600;

export async function start(rig: Rig): Promise<void> {
  let residentMiB = 0;
  const readyMs = await median(9, async () => {
    const server = await rig.serve();
    residentMiB = server.residentMiB();
    await server.stop();
    return server.readyMs;
  });
  report("start to ready", readyMs, "ms");
  report("memory when ready", residentMiB, "MiB");
}

export async function question(rig: Rig): Promise<void> {
  for (const transport of ["WebSocket", "POST"]) {
    const server = await rig.serve();
    const sessionKey = await rig.push(server.socket, SESSION_LENGTH);
    const overPost = async () => {
      const params = { sessionKey, question: rig.workload.question() };
      const call = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "sidechat.ask", params });
      assert.match(
        await post(`${server.url}/rpc`, call, { authorization: `Bearer ${TOKEN}` }),
        /"status":"done"/,
      );
    };
    const ask = transport === "POST" ? overPost : rig.asker(server.socket, sessionKey);
    report(`${transport}: first question`, await timed(ask), "ms");
    report(`${transport}: follow-up`, await medianMs(9, ask), "ms");
    const warm = await warmMs(2000, ask);
    report(`${transport}: warm question`, warm, "ms", [
      "the bare model call",
      await warmMs(2000, rig.model.callDirectly),
    ]);
    report(`${transport}: memory afterwards`, server.residentMiB(), "MiB");
    await server.stop();
  }
}

export async function reads(rig: Rig): Promise<void> {
  const { url, socket } = await rig.serve();
  const sessionKey = await rig.push(socket, SESSION_LENGTH);
  const ask = rig.asker(socket, sessionKey);
  for (let exchange = 0; exchange < 3; exchange++) await ask();
  const readers = await together(32, () => rig.connect(url));
  const jobs = readers.map((reader) => () => reader.call("sidechat.open", { sessionKey }));
  report("thread reads, 32 connections", await perSecond(jobs), "/s");
}

export async function streams(rig: Rig): Promise<void> {
  const server = await rig.serve();
  const users: { heard: unknown[]; ask(): Promise<unknown> }[] = [];
  while (users.length < scaled(2000)) {
    const heard: unknown[] = [];
    const socket = await rig.connect(
      server.url,
      (_method, event) => "text" in event && heard.push(event.text),
    );
    users.push({ heard, ask: rig.asker(socket, await rig.push(socket, 20)) });
  }
  rig.model.pieces = Array.from({ length: 40 }, () => `${rig.workload.words(1)} `);
  rig.model.pauseMs = 200;

  const ms = await timed(() => Promise.all(users.map(({ ask }) => ask())));
  const residentMiB = server.residentMiB();
  for (const { heard } of users) assert.equal(heard.join(""), rig.model.pieces.join(""));
  const directMs = await timed(() => together(users.length, rig.model.callDirectly));
  report(`${users.length} streams at once, all whole`, ms, "ms", [
    "reading the model directly",
    directMs,
  ]);
  report("memory holding them", residentMiB, "MiB");
}

export async function cluster(rig: Rig): Promise<void> {
  const alone = await rig.serve();
  const one = await throughServers(rig, alone.url, alone.url);
  await alone.stop();
  const options = [...rig.modelOptions, "--redis-url", await startRedis(rig)];
  const two = await throughServers(
    rig,
    (await rig.serve(options)).url,
    (await rig.serve(options)).url,
  );
  report("two on Redis: a follow-up on the other server", two.followUpMs, "ms", [
    "one server",
    one.followUpMs,
  ]);
  report("two on Redis: questions, 32 connections", two.perSecond, "/s", [
    "one server",
    one.perSecond,
  ]);
}

/** Each thread is asked through both addresses in turn. */
async function throughServers(rig: Rig, first: string, second: string) {
  const alternating = async () => {
    const [here, there] = [await rig.connect(first), await rig.connect(second)];
    const sessionKey = await rig.push(here, SESSION_LENGTH);
    let turn = 0;
    return () => rig.asker(turn++ % 2 ? here : there, sessionKey)();
  };
  const followUpMs = await warmMs(1000, await alternating());
  return { followUpMs, perSecond: await perSecond(await together(32, alternating)) };
}

/** Repeats all jobs side by side, once to warm up and once to count. */
async function perSecond(jobs: (() => Promise<unknown>)[]): Promise<number> {
  const round = async () => {
    const end = performance.now() + scaled(3000);
    let done = 0;
    const ms = await timed(() =>
      Promise.all(
        jobs.map(async (job) => {
          for (; performance.now() < end; done++) await job();
        }),
      ),
    );
    return (done * 1000) / ms;
  };
  await round();
  return round();
}

async function startRedis(rig: Rig): Promise<string> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const redis = rig.spawn(
    process.env.REDIS_SERVER ?? "redis-server",
    "--bind",
    "127.0.0.1",
    "--port",
    `${port}`,
    "--save",
    "",
  );
  await once(redis, "spawn");
  for await (const line of createInterface({ input: redis.stdout })) {
    if (line.includes("Ready to accept")) return `redis://127.0.0.1:${port}`;
  }
  throw new Error("redis-server ended before it was ready.");
}
