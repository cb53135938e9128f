// Drawing Python's HTML without disturbing the user.
import { Idiomorph } from "idiomorph";
import { keepFocusNear } from "./focus.js";
import { TYPING, root } from "./parts.js";
import { setAside, takeUp } from "./pending.js";
import { postpone } from "./presses.js";

const preset = (node) =>
  node.matches("option") ? node.defaultSelected : `${node.defaultChecked} ${node.defaultValue}`;

/**
 * Shows new HTML. What the user typed, chose or unfolded stays until its template changes, or
 * until the page has `moved` to another screen or episode.
 */
export function morph(html, moved) {
  if (postpone(() => morph(html, moved))) return;
  const usersOwn = new WeakSet();
  const around = [];
  for (let node = document.activeElement; root().contains(node); node = node.parentElement) around.push(node);
  if (moved) setAside();
  Idiomorph.morph(root(), html, {
    morphStyle: "innerHTML",
    callbacks: {
      beforeNodeMorphed(old, fresh) {
        if (moved || !old.matches?.("input, textarea, option")) return;
        const typing = old === document.activeElement && old.matches(TYPING);
        const refused = old.hasAttribute("aria-invalid") && !fresh.hasAttribute("aria-invalid");
        if (refused && !typing) return; // Text that was not taken goes when its message does.
        if (typing && preset(old) !== preset(fresh)) old.defaultValue = fresh.defaultValue;
        if (typing || preset(old) === preset(fresh)) usersOwn.add(old);
      },
      beforeAttributeUpdated(name, node) {
        if (name === "open") return moved;
        if (name === "tabindex" && node === around[0]) return false;
        if (node.matches("option")) return !(name === "selected" && usersOwn.has(node));
        const kept = node.matches("[type=radio], [type=checkbox]") ? "checked" : "value";
        return !(name === kept && usersOwn.has(node));
      },
    },
  });
  if (moved) takeUp();
  if (around.length) keepFocusNear(around);
}

/** Puts a form or one control back to what its template says. */
export function reset(element) {
  if (element.matches("form")) return element.reset();
  for (const option of element.options ?? []) option.selected = option.defaultSelected;
  if (element.matches("[type=radio], [type=checkbox]")) element.checked = element.defaultChecked;
  else if (element.matches("input, textarea")) element.value = element.defaultValue;
}
