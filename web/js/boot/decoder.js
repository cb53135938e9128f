// A worker that turns one part from Zstandard in base 85 into its bytes: none if it is damaged.
import { ZSTDDecoder } from "zstddec";

// Python's b85 alphabet, with "." in the place of "<", which could end the element.
const ALPHABET =
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;.=>?@^_`{|}~";
const DIGITS = new Uint8Array(256);
[...ALPHABET].forEach((character, digit) => (DIGITS[character.charCodeAt(0)] = digit));

/** Five characters are four bytes. A shorter last group is filled up with the highest digit. */
function fromBase85(text) {
  const codes = new Uint8Array(text.length + 4).fill(ALPHABET.charCodeAt(84));
  new TextEncoder().encodeInto(text, codes);
  const words = new DataView(codes.buffer); // Written over the characters that have been read.
  for (let from = 0, to = 0; from < text.length; to += 4) {
    let word = 0;
    for (let n = 0; n < 5; n++) word = (Math.imul(word, 85) + DIGITS[codes[from++]]) | 0;
    words.setInt32(to, word);
  }
  return codes.subarray(0, Math.floor((text.length * 4) / 5));
}

// The decoder fetches its wasm from a data: address, and the page's policy allows no fetch at all.
self.fetch = async (address) =>
  new Response(Uint8Array.from(atob(address.split(",")[1]), (byte) => byte.charCodeAt(0)));
const decoder = new ZSTDDecoder();
const ready = decoder.init();

onmessage = async ({ data }) => {
  await ready;
  let bytes = new Uint8Array();
  try {
    bytes = decoder.decode(fromBase85(data));
  } finally {
    postMessage(bytes, [bytes.buffer]);
    close();
  }
};
