// What evidence needs of the browser: the files under a dropped folder, and video.

async function filesUnder(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve) => entry.file(resolve, () => resolve(null)));
    const path = { value: entry.fullPath.slice(1) }; // As a folder picker gives it.
    return file ? [Object.defineProperty(file, "webkitRelativePath", path)] : [];
  }
  const reader = entry.createReader();
  const next = () => new Promise((resolve) => reader.readEntries(resolve, () => resolve([])));
  const found = [];
  for (let batch; (batch = await next()).length; ) found.push(...(await Promise.all(batch.map(filesUnder))));
  return found.flat();
}

// data-evidence="any" takes every drop, and "media" only folders and videos.
document.addEventListener("drop", async (event) => {
  const target = document.querySelector("[data-evidence]");
  const files = [...event.dataTransfer.files];
  if (!target || !files.length) return;
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  const folders = entries.some((entry) => entry.isDirectory);
  const videos = files.every((file) => file.type.startsWith("video/"));
  if (target.dataset.evidence !== "any" && !folders && !videos) return;
  event.preventDefault();
  target.files = folders ? (await Promise.all(entries.map(filesUnder))).flat() : files;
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
