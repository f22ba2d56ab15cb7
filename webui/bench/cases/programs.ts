import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { median, medianMs, report, scaled, timed, warmMs } from "../measure.js";
import { LAUNCHER, type Rig } from "../rig.js";
import { SessionFile } from "../workload.js";

const STAND_IN = fileURLToPath(new URL("stand-in.js", import.meta.url));

export async function btw(rig: Rig): Promise<void> {
  const { key } = new SessionFile(rig.home, 0).fill(rig.workload, 500_000);
  const ask = async (...options: string[]) =>
    assert.match(
      await rig.run("", LAUNCHER, "btw", ...options, "--session", key, rig.workload.question()),
      /An answer/,
    );
  report("sidechat btw, with no server", await medianMs(9, () => ask(...rig.modelOptions)), "ms");
  await rig.serve();
  report("sidechat btw, with a server running", await medianMs(9, ask), "ms");
}

export async function hook(rig: Rig): Promise<void> {
  const file = new SessionFile(rig.home, 0).fill(rig.workload, 1);
  await rig.run("", LAUNCHER, "hook", "install", "claude");
  const settings = JSON.parse(readFileSync(join(rig.home, ".claude/settings.json"), "utf8"));
  const { command } = settings.hooks.PostToolUse[0].hooks[0];
  const event = {
    session_id: file.id,
    transcript_path: file.path,
    hook_event_name: "PostToolUse",
    tool_response: rig.workload.output(),
  };
  const fire = (line: string) => rig.run(JSON.stringify(event), "sh", "-c", line);
  const shell: [string, number] = ["a shell running cat", await medianMs(21, () => fire("cat"))];
  report("sidechat hook, with no note", await medianMs(21, () => fire(command)), "ms", shell);
  const deliveryMs = await median(9, async () => {
    const note = rig.workload.words(6);
    await rig.run("", LAUNCHER, "note", "--session", file.key, note);
    return timed(async () => assert((await fire(command)).includes(note)));
  });
  report("sidechat hook, with a note to deliver", deliveryMs, "ms", shell);
}

export async function acp(rig: Rig): Promise<void> {
  await rig.serve();
  const direct = await prompts(rig, process.execPath, STAND_IN);
  const proxied = await prompts(rig, LAUNCHER, "acp", "--", process.execPath, STAND_IN);
  report("ACP: start to the first session", proxied.startMs, "ms", [
    "the agent alone",
    direct.startMs,
  ]);
  report("ACP: a prompt, an update and the reply", proxied.turnMs, "ms", [
    "the agent alone",
    direct.turnMs,
  ]);
  report(
    "ACP: added to each frame of a long turn",
    (proxied.frameMs - direct.frameMs) * 1000,
    "µs",
  );
}

export async function runtimes(rig: Rig): Promise<void> {
  rig.install("claude", `cat >/dev/null; echo '{"type":"result","result":"An answer."}'`);
  rig.install("codex", `exec '${process.execPath}' '${STAND_IN}'`);
  for (const name of ["claude", "codex"]) {
    const server = await rig.serve(["--model", `${name}:instant`]);
    const ask = rig.asker(server.socket, await rig.push(server.socket, 600));
    report(`${name}: first answer from an instant stand-in`, await timed(ask), "ms");
    report(`${name}: later answer`, await warmMs(50, ask), "ms");
    await server.stop();
  }
}

/** Acts as an editor. */
async function prompts(rig: Rig, program: string, ...args: string[]) {
  const began = performance.now();
  const agent = rig.spawn(program, ...args);
  const lines = createInterface({ input: agent.stdout })[Symbol.asyncIterator]();
  let id = 0;
  const call = async (method: string, params: object) => {
    agent.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    for (;;) {
      const frame = JSON.parse((await lines.next()).value);
      if (frame.id === id) return assert(frame.result, frame.error?.message);
    }
  };
  const turn = (updates: number) => () =>
    call("session/prompt", { sessionId: "bench", prompt: [{ type: "text", text: `${updates}` }] });
  await call("initialize", { protocolVersion: 1 });
  await call("session/new", { cwd: rig.home, mcpServers: [] });
  const startMs = performance.now() - began;
  const frames = scaled(20_000);
  return {
    startMs,
    turnMs: await warmMs(1000, turn(1)),
    frameMs: (await warmMs(3, turn(frames))) / frames,
  };
}
