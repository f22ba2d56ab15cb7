import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";

const cwd = fileURLToPath(new URL("../..", import.meta.url));
const node = (...options: string[]) => promisify(execFile)(process.execPath, options, { cwd });

test("the package is imported without a DOM, as in server-side rendering", async () => {
  await node("scripts/build.js");
  const script = `
    import { SidechatRail } from "sidechat";
    import { SidechatClient } from "sidechat/client";
    console.log(typeof SidechatRail, typeof SidechatClient);`;
  const { stdout } = await node("--input-type=module", "--eval", script);
  expect(stdout.trim()).toBe("function function");
});
