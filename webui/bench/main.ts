/** The benchmark. `bin/bench` bundles and runs it. */
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus, loadavg, totalmem, type } from "node:os";
import { browser, gigabyte, list, transcript } from "./cases/files.js";
import { acp, btw, hook, runtimes } from "./cases/programs.js";
import { cluster, question, reads, start, streams } from "./cases/server.js";
import { Rig } from "./rig.js";
import { SEED } from "./workload.js";

const USUAL = {
  start,
  question,
  reads,
  streams,
  list,
  transcript,
  browser,
  btw,
  hook,
  acp,
  runtimes,
  cluster,
};
const CASES = new Map(Object.entries({ ...USUAL, gigabyte }));

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(USUAL);
if (!names.every((name) => CASES.has(name))) {
  console.error(`Usage: bin/bench [NAME…]\nNames: ${[...CASES.keys()].join(" ")}`);
  process.exit(2);
}

const java = process.env.JAVA_HOME ? `${process.env.JAVA_HOME}/bin/java` : "java";
console.log(
  `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ${type()}, load ${loadavg()[0]?.toFixed(1)}`,
);
console.log(
  `${`${execFileSync(java, ["--version"])}`.split("\n")[0]}, Node ${process.version}, seed ${SEED}`,
);

for (const name of names) {
  console.log(name);
  const rig = new Rig();
  try {
    await rig.model.start();
    await CASES.get(name)?.(rig);
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  } finally {
    await rig.close();
  }
}
