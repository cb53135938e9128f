// A half-filled form waits while the user is on another screen. It comes back to the form that
// has the same data-pending.
import { root } from "./parts.js";

const controls = (form) => [...form.querySelectorAll("input, textarea, option")];
const state = (node) =>
  node.matches("option") ? "selected" : node.matches("[type=radio], [type=checkbox]") ? "checked" : "value";
const DEFAULTS = { selected: "defaultSelected", checked: "defaultChecked", value: "defaultValue" };
const key = (node) => `${node.closest("[name]")?.name} ${state(node) === "value" ? "" : node.value}`;
let aside;

export function setAside() {
  const form = root().querySelector("form[data-pending]");
  if (!form) return;
  const entered = controls(form).filter((node) => node[state(node)] !== node[DEFAULTS[state(node)]]);
  aside = { owner: form.dataset.pending, values: new Map(entered.map((node) => [key(node), node[state(node)]])) };
}

export function takeUp() {
  const form = root().querySelector("form[data-pending]");
  if (!form || form.dataset.pending !== aside?.owner) return;
  for (const node of controls(form)) {
    if (aside.values.has(key(node))) node[state(node)] = aside.values.get(key(node));
  }
}
