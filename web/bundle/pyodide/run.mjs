// Runs one of the Python files beside this one in Pyodide, with the given folder at /build.
// Bytecode must come from the interpreter that will load it.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";

const [script, folder] = process.argv.slice(2);
const library = join(folder, "library.zip");

const pyodide = await loadPyodide({
  stdLibURL: existsSync(library) ? library : undefined,
  env: { PYTHONNODEBUGRANGES: "1" }, // Tracebacks keep their lines; columns would cost a tenth more.
});
pyodide.mountNodeFS("/build", folder);
pyodide.mountNodeFS("/pyscript", "node_modules/@pyscript/core/src/stdlib");
try {
  pyodide.runPython(readFileSync(new URL(script, import.meta.url), "utf8"), { filename: script });
  await pyodide.runPythonAsync("await main()");
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
