// The page's binary parts. Each is unpacked in a worker as soon as the browser has read it.

export class DamagedFile extends Error {}

const decoder = URL.createObjectURL(new Blob([DECODER_SOURCE], { type: "text/javascript" }));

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

/** The bytes of one part. Call it while the file is still being read. */
export async function unpack(name) {
  const worker = new Worker(decoder);
  worker.postMessage((await whenRead(`[data-part="${name}"]`)).textContent);
  const { data } = await new Promise((resolve) => (worker.onmessage = resolve));
  if (!data.length) throw new DamagedFile(`The part "${name}" cannot be unpacked.`);
  return data;
}
