// A half-filled form waits while the user is on another screen. It comes back to the form that
// has the same data-pending.
import { root } from "./parts.js";

const controls = (form) => [...form.querySelectorAll("input, textarea, option")];
const state = (node) =>
  node.matches("option") ? "selected" : node.matches("[type=radio], [type=checkbox]") ? "checked" : "value";
const DEFAULTS = { selected: "defaultSelected", checked: "defaultChecked", value: "defaultValue" };
const key = (node) => `${node.closest("[name]")?.name} ${state(node) === "value" ? "" : node.value}`;
const forms = () => [...root().querySelectorAll("form[data-pending]")];
const entered = (form) => controls(form).filter((node) => node[state(node)] !== node[DEFAULTS[state(node)]]);
const aside = new Map();

/** Whether closing the tab would lose something on this screen. A menu always has some choice. */
export const isPending = () => forms().flatMap(entered).some((node) => !node.matches("option"));

export function setAside() {
  for (const form of forms()) {
    aside.set(form.dataset.pending, new Map(entered(form).map((node) => [key(node), node[state(node)]])));
  }
}

export function takeUp() {
  for (const form of forms()) {
    const values = aside.get(form.dataset.pending);
    for (const node of controls(form)) {
      if (values?.has(key(node))) node[state(node)] = values.get(key(node));
    }
  }
}
