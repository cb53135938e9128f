// Drafts and settings in IndexedDB. A write resolves only once it is on the disk.
//
// A draft is a "meta" (a JSON object with at least id and title) and numbered rows, each one line
// of JSON. Both cross as strings.

const STORES = ["drafts", "rows", "settings"];

let connection;

function connect() {
  connection ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("evalcore", 1);
    request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      const database = request.result;
      // Clearing the browser's data closes the connection; the next call opens another.
      database.onclose = database.onversionchange = () => {
        database.close();
        connection = undefined;
      };
      resolve(database);
    };
  }).catch((error) => {
    connection = undefined;
    throw error;
  });
  return connection;
}

/** Runs `work` on the stores in one transaction, and gives the result of the request it returns. */
async function transact(mode, work) {
  const transaction = (await connect()).transaction(STORES, mode, { durability: "strict" });
  return new Promise((resolve, reject) => {
    // Made anew, because Python cannot catch a subclass such as Chromium's QuotaExceededError.
    transaction.onabort = () => {
      const { message, name } = transaction.error ?? { message: "Cancelled.", name: "AbortError" };
      reject(new DOMException(message, name));
    };
    try {
      const stores = Object.fromEntries(STORES.map((name) => [name, transaction.objectStore(name)]));
      const request = work(stores);
      transaction.oncomplete = () => resolve(request?.result);
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });
}

const read = (work) => transact("readonly", work);
const write = (work) => transact("readwrite", (stores) => void work(stores));
const rowsOf = (id) => IDBKeyRange.bound([id, -Infinity], [id, Infinity]);

/** The meta of every draft. */
export const drafts = () => read(({ drafts }) => drafts.getAll());

/** A draft's rows in order, joined by newlines. */
export const rows = async (id) => (await read(({ rows }) => rows.getAll(rowsOf(id)))).join("\n");

/** Adds row `n` and replaces the meta: both or neither. A ConstraintError if the row exists. */
export const append = (id, n, row, meta) =>
  write(({ drafts, rows }) => {
    rows.add(row, [id, n]);
    drafts.put(meta, id);
  });

export const putMeta = (id, meta) => write(({ drafts }) => drafts.put(meta, id));

export const remove = (id) =>
  write(({ drafts, rows }) => {
    rows.delete(rowsOf(id));
    drafts.delete(id);
  });

/** Removes every draft and every setting. */
export const erase = () => write((stores) => Object.values(stores).forEach((each) => each.clear()));

/** A setting's value, or undefined. */
export const setting = (key) => read(({ settings }) => settings.get(key));

export const putSetting = (key, value) => write(({ settings }) => settings.put(value, key));
