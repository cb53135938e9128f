// A worker that turns each part from Zstandard in base 85 into its bytes: none if it is damaged.
import { ZSTDDecoder } from "zstddec";

// Python's b85 alphabet, with "." in the place of "<", which could end the element.
const ALPHABET =
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;.=>?@^_`{|}~";
const DIGITS = new Uint8Array(256);
[...ALPHABET].forEach((character, digit) => (DIGITS[character.charCodeAt(0)] = digit));

/** Five characters are four bytes. A shorter last group is filled up with the highest digit. */
function fromBase85(text) {
  const codes = new Uint8Array(text.length + 4).fill(ALPHABET.charCodeAt(84), text.length);
  new TextEncoder().encodeInto(text, codes);
  const groups = Math.ceil(text.length / 5);
  // In short runs, so that the engine soon optimises the loop.
  for (let n = 0; n < groups; n += 2048) decodeInPlace(codes, n, Math.min(n + 2048, groups));
  return codes.subarray(0, Math.floor((text.length * 4) / 5));
}

function decodeInPlace(codes, first, end) {
  for (let from = first * 5, to = first * 4; to < end * 4; from += 5) {
    const high = (DIGITS[codes[from]] * 85 + DIGITS[codes[from + 1]]) * 85 + DIGITS[codes[from + 2]];
    const low = DIGITS[codes[from + 3]] * 85 + DIGITS[codes[from + 4]];
    const word = (Math.imul(high, 85 * 85) + low) | 0;
    codes[to++] = word >> 24;
    codes[to++] = word >> 16;
    codes[to++] = word >> 8;
    codes[to++] = word;
  }
}

// The decoder fetches its wasm from a data: address, and the page's policy allows no fetch at all.
self.fetch = async (address) => {
  const text = atob(address.slice(address.indexOf(",") + 1));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return { arrayBuffer: () => bytes };
};
const decoder = new ZSTDDecoder();
const ready = decoder.init();

onmessage = async ({ data, ports: [reply] }) => {
  let bytes = new Uint8Array();
  try {
    await ready;
    bytes = decoder.decode(fromBase85(data));
  } finally {
    reply.postMessage(bytes, [bytes.buffer]);
  }
};
