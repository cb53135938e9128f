// The page's binary parts. Each is unpacked in a worker as soon as the browser has read it.

export class DamagedFile extends Error {}

/** Resolves once something follows the element, which shows that all of it has been read. */
function whenRead(selector) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      const element = document.querySelector(selector);
      if (!element?.nextSibling) return;
      observer.disconnect();
      resolve(element);
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
}

async function unpackIn(worker, name) {
  const { textContent } = await whenRead(`[data-part="${name}"]`);
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(textContent, [port2]);
  const { data } = await new Promise((resolve) => (port1.onmessage = resolve));
  if (!data.length) throw new DamagedFile(`The part "${name}" cannot be unpacked.`);
  return data;
}

/** A promise of the bytes of each part, from one worker. Call it while the file is being read. */
export function unpack(...names) {
  const source = new Blob([DECODER_SOURCE], { type: "text/javascript" });
  const worker = new Worker(URL.createObjectURL(source));
  worker.onerror = ({ message }) => reportError(new Error(message ?? "A worker did not start."));
  const parts = names.map((name) => unpackIn(worker, name));
  Promise.allSettled(parts).then(() => worker.terminate());
  return parts;
}
