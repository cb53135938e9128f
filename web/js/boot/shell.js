// What the page shows until Python is up, and instead if it cannot start.
import { drafts, rows } from "../storage.js";

const app = document.getElementById("app");
const shells = [...app.querySelectorAll(".shell")];

function inReadersLanguage() {
  const primary = (tag) => tag.split("-")[0].toLowerCase();
  const matches = navigator.languages.map((tag) =>
    shells.find(({ lang }) => primary(lang) === primary(tag)),
  );
  return matches.find(Boolean) ?? shells[0];
}

const shell = inReadersLanguage();
const find = (name) => shell.querySelector(`[data-shell="${name}"]`);

export function showStarting() {
  shell.hidden = false;
  app.replaceChildren(shell);
}

/** Gives the first reason why Python did not start, and offers each draft as a download. */
export async function showFailure(reason, error) {
  if (document.documentElement.dataset.failed) return;
  document.documentElement.dataset.failed = reason;
  app.replaceChildren(shell);
  find("starting").hidden = true;
  find(reason).hidden = false;
  if (error) {
    find("details").hidden = false;
    find("details").querySelector("pre").textContent = error.message ?? error;
  }
  for (const meta of await drafts().catch(() => [])) {
    find("drafts").hidden = false;
    find("drafts").querySelector("ul").append(await download(JSON.parse(meta)));
  }
}

async function download({ id, title }) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([await rows(id)], { type: "application/jsonl" }));
  link.textContent = title || id;
  link.download = `${link.textContent}.evalcore-draft.jsonl`;
  const item = document.createElement("li");
  item.append(link);
  return item;
}
