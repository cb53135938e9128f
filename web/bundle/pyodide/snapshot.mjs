// Starts Python as the page does, runs preload.py, and saves the interpreter's memory.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";
import createModule from "pyodide/pyodide.asm.mjs";
import { furnish, heapEnd, toggleConstants, trampolineWord } from "../../js/boot/interpreter.js";

const [folder] = process.argv.slice(2);
const read = (name) => new Uint8Array(readFileSync(join(folder, name)));

let linked;
const pyodide = await loadPyodide({
  _makeSnapshot: true,
  _sysExecutable: "python",
  stdLibURL: join(folder, "library.zip"),
  createPyodideModule: (runtime) =>
    createModule(
      furnish(runtime, {
        site: read("site.pack"),
        pydanticCore: new WebAssembly.Module(read("pydantic-core.wasm")),
        onLinked: (memory) => (linked = memory.slice()),
      }),
    ),
});
const runtime = pyodide._module;
const functions = runtime.wasmTable.length;

try {
  const source = readFileSync(new URL("preload.py", import.meta.url), "utf8");
  const globals = pyodide.toPy({ statements: readFileSync(join(folder, "imports.txt"), "utf8") });
  const imported = pyodide.runPython(`${source}\npreload(statements)`, { globals });
  writeFileSync(join(folder, "imported.json"), imported);
  globals.destroy();
} catch (error) {
  console.error(error.message);
  process.exit(1);
}

// The snapshot holds memory alone, so it must not point at code that was linked in the meantime.
if (runtime.wasmTable.length !== functions) {
  const loaded = Object.keys(runtime.LDSO.loadedLibsByName).slice(2).join(", ");
  console.error(`Import compiled extensions in the function that needs them. Loaded: ${loaded}`);
  process.exit(1);
}
runtime.HEAPU32[trampolineWord(runtime)] = 0;
wipeFreeMemory();
const snapshot = pyodide.makeMemorySnapshot();
toggleConstants(snapshot, linked);
const unused = runtime.HEAP8.length - heapEnd(runtime);
writeFileSync(join(folder, "memory"), snapshot.subarray(0, snapshot.length - unused));

/** Freed blocks hold leftovers that would not compress. This takes every one, zeroed, and frees it. */
function wipeFreeMemory() {
  const end = heapEnd(runtime);
  const blocks = [];
  for (let size = 1 << 16; size >= 8; size >>= 1) {
    let block;
    while ((block = runtime._calloc(size, 1)) + size < end) blocks.push(block);
    runtime._free(block);
  }
  blocks.forEach((block) => runtime._free(block));
}
