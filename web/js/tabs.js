// One tab writes each draft. The others read, and hear when it has changed.
const held = new Map();
const channel = new BroadcastChannel("evalcore");

/** Resolves with whether this tab is now the writer. `lost` is called if another takes over. */
export const claim = (id, steal, lost) =>
  new Promise((resolve) => {
    // Without locks (plain http), the numbered rows still keep two tabs from overwriting.
    if (!navigator.locks) return resolve(true);
    const options = steal ? { steal } : { ifAvailable: true };
    navigator.locks
      .request(`evalcore ${id}`, options, (lock) => {
        resolve(Boolean(lock));
        return lock && new Promise((release) => held.set(id, release));
      })
      .catch((error) => (error.name === "AbortError" ? lost(id) : resolve(true)));
  });

export const release = (id) => held.get(id)?.();

export const announce = (id) => channel.postMessage(id);

export function listen(changed) {
  channel.onmessage = ({ data }) => changed(data);
}
