// Pyodide asks for its two files by name. In its bundle, and only there, these two functions
// take the place of the browser's, and answer from what the page holds.

export const embedded = { library: null, interpreter: null };

const fetch = async () => ({ ok: true, arrayBuffer: () => embedded.library });

async function instantiateStreaming(_response, imports) {
  const module = embedded.interpreter;
  // Pyodide would only log a failure here, and wait for ever.
  const instance = await WebAssembly.instantiate(module, imports).catch(reportError);
  return { module, instance };
}

export { fetch, instantiateStreaming as "WebAssembly.instantiateStreaming" };
