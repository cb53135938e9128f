// A worker that turns one part from Zstandard in base64 into its bytes: none if it is damaged.
import { ZSTDDecoder } from "zstddec";

function fromBase64(base64) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

// The decoder fetches its wasm from a data: address, and the page's policy allows no fetch at all.
self.fetch = async (address) => new Response(fromBase64(address.split(",")[1]));
const decoder = new ZSTDDecoder();
const ready = decoder.init();

onmessage = async ({ data }) => {
  await ready;
  let bytes = new Uint8Array();
  try {
    bytes = decoder.decode(fromBase64(data));
  } finally {
    postMessage(bytes, [bytes.buffer]);
    close();
  }
};
