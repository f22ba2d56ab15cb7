/** Writes dist/site, which the server serves, and dist/client.js and dist/node.js for the npm package. */
import { copyFile, readFile, rm, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const RAIL_GZIP_LIMIT = 90_000;

const BUNDLED = {
  sidechat: "..",
  Lit: "node_modules/lit",
  marked: "node_modules/marked",
  "highlight.js": "node_modules/highlight.js",
};

const common = { bundle: true, minify: true, format: "esm", target: "es2022", logLevel: "warning" };

/** A shadow root needs its styles as a string. */
const cssAsText = {
  name: "css-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const { outputFiles } = await build({ ...common, entryPoints: [path], write: false });
      return { contents: outputFiles[0].text, loader: "text" };
    });
  },
};

await rm("dist", { recursive: true, force: true });
await Promise.all([
  build({
    ...common,
    entryPoints: {
      "site/sidechat": "rail/index.ts",
      "site/app": "app/main.ts",
      client: "client/index.ts",
    },
    outdir: "dist",
    plugins: [cssAsText],
  }),
  // Node resolves Lit to a build that stands in for the DOM, so Lit stays out of this bundle.
  build({
    ...common,
    entryPoints: ["rail/index.ts"],
    outfile: "dist/node.js",
    external: ["lit"],
    plugins: [cssAsText],
  }),
  build({ ...common, entryPoints: ["app/styles/app.css"], outdir: "dist/site" }),
]);
for (const file of ["app/index.html", "app/icon.svg"]) {
  await copyFile(file, `dist/site/${basename(file)}`);
}

const licenses = await Promise.all(
  Object.entries(BUNDLED).map(
    async ([name, folder]) => `${name}\n\n${await readFile(`${folder}/LICENSE`)}`,
  ),
);
await writeFile("dist/site/licenses.txt", licenses.join("\n\n"));

const railBytes = gzipSync(await readFile("dist/site/sidechat.js")).length;
console.log(`sidechat.js is ${railBytes} bytes gzipped; the limit is ${RAIL_GZIP_LIMIT}.`);
if (railBytes > RAIL_GZIP_LIMIT) process.exitCode = 1;
