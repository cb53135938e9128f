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
  const script = unpack("pyscript");
  const parts = {
    interpreter: unpack("interpreter").then(WebAssembly.compile),
    pydanticCore: unpack("pydantic-core").then(WebAssembly.compile),
    memory: unpack("memory"),
    site: unpack("site"),
    library: unpack("library"),
  };
  const url = URL.createObjectURL(new Blob([await script], { type: "text/javascript" }));
  await (await import(url)).run(parts);
}
