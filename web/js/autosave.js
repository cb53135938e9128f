// A file that the user picked, written whole or not at all.
export const supported = () => "showSaveFilePicker" in window;

export const pick = (suggestedName) =>
  showSaveFilePicker({ suggestedName, types: [{ accept: { "application/json": [".json"] } }] });

export const permitted = async (handle, ask) =>
  (await handle[ask ? "requestPermission" : "queryPermission"]({ mode: "readwrite" })) === "granted";

export const modified = async (handle) => (await handle.getFile()).lastModified;

export async function write(handle, bytes) {
  try {
    const stream = await handle.createWritable();
    await stream.write(bytes);
    await stream.close();
  } catch ({ message, name }) {
    throw new DOMException(message, name); // A plain one, as in storage.js.
  }
}
