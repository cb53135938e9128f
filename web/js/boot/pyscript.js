// Pyodide and PyScript, which the page holds compressed and imports once they are unpacked.
import { loadPyodide as load, version } from "pyodide";
import createModule from "pyodide/pyodide.asm.mjs";
import { info } from "../../../node_modules/pyodide/pyodide-lock.json";
import { registry } from "../../../node_modules/polyscript/esm/interpreters.js";
import { embedded } from "./embedded.js";
import { furnish, toggleConstants, trampolineWord } from "./interpreter.js";

let parts;

/** Runs the page's <script type="py">. An exception in it is reported as an uncaught error. */
export async function run(unpacked) {
  parts = unpacked;
  registry.get("pyodide").module = () => import.meta.url;
  const { hooks } = await import("@pyscript/core");
  hooks.worker.onBeforeRunAsync.clear(); // There is no worker, and this would need eval.
  hooks.main.onReady.add(({ io }) => {
    io.stderr = (output) => (output instanceof Error ? reportError(output) : console.error(output));
  });
}

// PyScript takes this module for Pyodide's, and so calls this function.
export async function loadPyodide(options) {
  // Where it finds these, Pyodide runs each coroutine on a stack of its own, and Chromium's tab then
  // crashes now and again. Only pyodide.ffi.run_sync needs them.
  delete WebAssembly.Suspending;
  delete WebAssembly.Suspender;
  embedded.library = parts.library;
  embedded.interpreter = await parts.interpreter;
  const [site, pydanticCore, memory] = await Promise.all([parts.site, parts.pydanticCore, parts.memory]);
  const onLinked = (linked) => toggleConstants(memory, linked);
  let trampoline;
  const pyodide = await load({
    ...options,
    indexURL: "embedded://pyodide/",
    lockFileContents: { info, packages: {} },
    _loadSnapshot: memory,
    async createPyodideModule(settings) {
      const runtime = await createModule(furnish(settings, { site, pydanticCore, onLinked }));
      if (memory.length > runtime.HEAP8.length) runtime.growMemory(memory.length);
      trampoline = runtime.HEAPU32[trampolineWord(runtime)];
      return runtime;
    },
  });
  parts = embedded.library = null;
  pyodide._module.HEAPU32[trampolineWord(pyodide._module)] = trampoline;
  readTimeZone(pyodide._module);
  pyodide.pyimport("web.restored").refresh();
  return pyodide;
}

/** The C library asks for the time zone only once, and did so during the build. */
function readTimeZone({ __tzset_js, _timezone, _daylight, _tzname, HEAPU32 }) {
  __tzset_js(_timezone, _daylight, HEAPU32[_tzname / 4], HEAPU32[_tzname / 4 + 1]);
}

export { version };
