// Starts Python. This runs ahead of the bulk of the file, so it also runs in a file cut short.
import { DamagedFile, unpack } from "./boot/parts.js";
import { showFailure, showStarting } from "./boot/shell.js";

export function boot() {
  showStarting();
  if (!globalThis.WebAssembly) return showFailure("browser");
  addEventListener("error", (event) => fail(event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => fail(event.reason));
  addEventListener("DOMContentLoaded", () => document.getElementById("end") ?? showFailure("file"));
  startPython();
}

function fail(error) {
  if (document.documentElement.dataset.ready) return;
  if (error instanceof DamagedFile) showFailure("file", error);
  else showFailure(error instanceof WebAssembly.CompileError ? "browser" : "error", error);
}

async function startPython() {
  const [script, memory, site] = unpack("pyscript", "memory", "site");
  const [interpreter, pydanticCore, library] = unpack("interpreter", "pydantic-core", "library");
  const parts = {
    interpreter: interpreter.then(WebAssembly.compile),
    pydanticCore: pydanticCore.then(WebAssembly.compile),
    memory,
    site,
    library,
  };
  const url = URL.createObjectURL(new Blob([await script], { type: "text/javascript" }));
  await (await import(url)).run(parts);
}
