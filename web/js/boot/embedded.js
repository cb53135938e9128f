// In the bundle of Pyodide and PyScript, and only there, these take the place of the browser's own.

/** Pyodide asks for these two files by name, and is answered from what the page holds. */
export const embedded = { library: null, interpreter: null };

const fetch = async () => ({ ok: true, arrayBuffer: () => embedded.library });

async function instantiateStreaming(_response, imports) {
  const module = embedded.interpreter;
  // Pyodide would only log a failure here, and wait for ever.
  const instance = await WebAssembly.instantiate(module, imports).catch(reportError);
  return { module, instance };
}

// PyScript would search each rendered element for more Python to run. That slows every render, and
// would let injected markup run in spite of the page's policy.
class MutationObserver {
  observe() {}
}

export { fetch, MutationObserver, instantiateStreaming as "WebAssembly.instantiateStreaming" };
