// Bundles the page's JavaScript into the given folder: boot.js, pyscript.js, and bundled.json,
// which lists the files that went in.
import { readdirSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { build } from "esbuild";

const [folder] = process.argv.slice(2);

/** Stands in for each module whose path matches. */
const replace = (filter, contents) => ({
  name: String(filter),
  setup: (bundler) => bundler.onLoad({ filter }, () => ({ contents })),
});

const options = { bundle: true, minify: true, metafile: true, legalComments: "none" };

// Python reaches each module of web/js as browser.<name>.
const names = readdirSync("web/js")
  .filter((file) => file.endsWith(".js") && file !== "boot.js")
  .map((file) => basename(file, ".js"))
  .sort();
const entry = [
  ...names.map((name, n) => `import * as m${n} from "./${name}.js";`),
  `import { boot } from "./boot.js";`,
  `globalThis.browser = {${names.map((name, n) => `"${name}": m${n}`)}};`,
  `boot();`,
].join("\n");

const decoder = await build({ ...options, entryPoints: ["web/js/boot/decoder.js"], write: false });
const results = await Promise.all([
  build({
    ...options,
    stdin: { contents: entry, resolveDir: resolve("web/js") },
    outfile: join(folder, "boot.js"),
    define: { DECODER_SOURCE: JSON.stringify(decoder.outputFiles[0].text) },
  }),
  build({
    ...options,
    entryPoints: ["web/js/boot/pyscript.js"],
    outfile: join(folder, "pyscript.js"),
    format: "esm",
    external: ["node:*", "ws"],
    inject: ["web/js/boot/embedded.js"],
    logLevel: "error",
    plugins: [
      // PyScript's editor, terminal, workers and package loading.
      replace(/core.src.(plugins\.js|plugins.(codemirror|donkey)\.js)$/, "export default {}"),
      replace(/polyscript.esm.(3rd-party.\w+|\w+.(pyodide_graph|xworker))\.js$/, "export default {}"),
      // Its Python package ships as bytecode, instead of being written and compiled at each start.
      replace(/core.src.stdlib.pyscript\.js$/, "export default {}"),
      // Its caches would leave databases in the user's browser, and fail where storage is refused.
      replace(/idb-map.\w+\.js$/, "export default class { sync() {} close() {} }"),
    ],
  }),
]);

const bundled = [decoder, ...results].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(folder, "bundled.json"), JSON.stringify(bundled));
