// What evidence needs of the browser: the files under a dropped folder, and video.

// Chromium lets a page on a disk read a dropped folder only through handles, not entries. Handles
// leave out the names that Windows would refuse.
const BY_HANDLE = location.protocol === "file:" && "getAsFileSystemHandle" in DataTransferItem.prototype;
const handleOf = (item) => (BY_HANDLE ? item.getAsFileSystemHandle() : item.webkitGetAsEntry());
const fileOf = (handle) => handle.getFile?.() ?? new Promise((...settle) => handle.file(...settle));

async function* childrenOf(handle) {
  if (handle.values) return yield* handle.values();
  const reader = handle.createReader();
  for (let batch; (batch = await new Promise((resolve) => reader.readEntries(resolve))).length; ) yield* batch;
}

/** Each file with its path, as a folder picker gives it. */
async function filesUnder(handle, above = "") {
  const path = above + handle.name;
  if (handle.isFile || handle.kind === "file") {
    return [Object.defineProperty(await fileOf(handle), "webkitRelativePath", { value: path })];
  }
  const found = [];
  for await (const child of childrenOf(handle)) {
    if (!child.name.startsWith(".")) found.push(filesUnder(child, `${path}/`));
  }
  return (await Promise.all(found)).flat();
}

// data-evidence="any" takes every drop, and "media" only folders and videos.
document.addEventListener("drop", async (event) => {
  const target = document.querySelector("[data-evidence]");
  const files = [...event.dataTransfer.files];
  if (!target || !files.length) return;
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const folders = items.some((item) => item.webkitGetAsEntry()?.isDirectory);
  const videos = files.every((file) => file.type.startsWith("video/"));
  if (target.dataset.evidence !== "any" && !folders && !videos) return;
  event.preventDefault();
  const walk = async (item) => filesUnder(await handleOf(item));
  target.files = folders ? await Promise.all(items.map(walk)).then((all) => all.flat(), () => []) : files;
  target.toggleAttribute("data-filtered", folders && BY_HANDLE);
  target.dispatchEvent(new Event("change", { bubbles: true }));
  delete target.files;
}, { capture: true });

document.addEventListener("error", ({ target }) => {
  if (target.matches?.(".player video")) target.nextElementSibling.hidden = false;
}, { capture: true });

/** An address that is typed as video, so that no file can be opened as a page through it. */
export const videoAddress = (blob, type) => URL.createObjectURL(blob.slice(0, blob.size, type));

export const forget = (address) => URL.revokeObjectURL(address);

export function seek(seconds) {
  for (const video of document.querySelectorAll(".player video")) video.currentTime = seconds;
}

/** Reads a file in pieces of `size` bytes. The last piece is shorter, and then they are empty. */
export function reader(blob, size) {
  if (blob.size <= 2 ** 20 || !globalThis.ReadableStreamBYOBReader) {
    let start = 0;
    return { read: () => blob.slice(start, (start += size)).arrayBuffer(), close() {} };
  }
  // Chromium is slow to free what `arrayBuffer` read, which for a video comes to gigabytes.
  const stream = blob.stream().getReader({ mode: "byob" });
  let buffer = new ArrayBuffer(Math.min(size, blob.size));
  async function read() {
    let at = 0;
    while (at < buffer.byteLength) {
      const { value, done } = await stream.read(new Uint8Array(buffer, at));
      buffer = value.buffer;
      at += value.length;
      if (done) break;
    }
    return new Uint8Array(buffer, 0, at);
  }
  return { read, close: () => void stream.cancel().catch(() => {}) };
}
