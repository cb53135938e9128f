// Prepares the interpreter in the same way for the build, which saves its memory after the
// imports, and for the page, which restores that memory instead of importing again.

const PYDANTIC_CORE = "pydantic_core/_pydantic_core.cpython-314-wasm32-emscripten.so";

// Saved memory names functions by their place in a table. Engines differ by a few in how many
// places Pyodide takes, so pydantic-core's functions start at the next multiple of this.
const TABLE_STEP = 4096;

/**
 * Adds our files to Emscripten's `runtime` and links pydantic-core. No wasm code has run by then,
 * so every address is the same on every machine. `onLinked` gets the memory as it then stands.
 */
export function furnish(runtime, { site, pydanticCore, onLinked }) {
  runtime.onRuntimeInitialized = () => unpack(runtime.FS, runtime.API.sitePackages, site);
  const instantiate = runtime.instantiateWasm;
  runtime.instantiateWasm = (imports, proceed) =>
    instantiate(imports, (instance, module) => {
      proceed(instance, module);
      const path = `/lib/python3.14/site-packages/${PYDANTIC_CORE}`;
      runtime.wasmTable.grow(TABLE_STEP - (runtime.wasmTable.length % TABLE_STEP));
      runtime.preloadedWasm[path] = runtime.loadWebAssemblyModule(pydanticCore, {}, path);
      runtime.loadDynamicLibrary(path, { nodelete: true });
      onLinked(runtime.HEAPU32.subarray(0, heapEnd(runtime) / 4));
    });
  return runtime;
}

export const heapEnd = (runtime) => runtime.HEAPU32[runtime._emscripten_get_sbrk_ptr() / 4];

/**
 * XORs the wasm files' constant data out of a snapshot, or back in, so the page holds it only once.
 * The second word of a snapshot says where its memory starts.
 */
export function toggleConstants(snapshot, linked) {
  const start = new Uint32Array(snapshot.buffer, snapshot.byteOffset, 2)[1];
  const words = new Uint32Array(snapshot.buffer, snapshot.byteOffset + start, linked.length);
  for (let i = 0; i < linked.length; i++) words[i] ^= linked[i];
}

/** The word in which CPython notes its fast way to call C, which not every engine has. */
export function trampolineWord(runtime) {
  const offset = runtime.HEAPU32[runtime.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET / 4];
  return (runtime.__PyRuntime + offset) / 4;
}

/** Writes out a pack: one line of JSON with each file's name and size, then the files. */
function unpack(FS, folder, pack) {
  let offset = pack.indexOf(10) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(pack.subarray(0, offset)))) {
    const path = `${folder}/${name}`;
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, pack.subarray(offset, (offset += size)), { canOwn: true });
  }
}
