// Where the focus goes once the page has been drawn.
import { TYPING, root } from "./parts.js";
import { postpone } from "./presses.js";

// Back returns to the link that was followed, however far down its screen that is.
const links = () => [...root().querySelectorAll("main a")];
let returning;

export function watchLinks(follow) {
  history.scrollRestoration = "manual";
  addEventListener("click", ({ target }) => {
    const link = target.closest("a[href^='#']");
    if (!link) return;
    if (link.hash === location.hash) follow(); // No hashchange comes, but its field is still wanted.
    else history.replaceState({ top: scrollY, link: links().indexOf(link) }, "");
  });
  addEventListener("hashchange", () => {
    returning = history.state && { ...history.state, address: location.hash };
    follow();
  });
}

// An answer comes only once it is stored. By then the user may have gone on to another field, or
// be typing again, and moving the focus would send their text to the wrong place.
let askedFrom;
const goneOn = () => document.activeElement !== askedFrom && document.activeElement.matches(TYPING);

export function watchAsking() {
  const note = ({ target }) => {
    if (target.closest?.("dialog")) return; // Closing it returns to where the user asked from.
    askedFrom = target.matches?.(TYPING) ? null : document.activeElement;
  };
  for (const type of ["click", "submit", "hashchange", "input"]) addEventListener(type, note, true);
}

/** Focuses the first of these ids that exists, unfolding what hides it. */
export function focus(...ids) {
  if (postpone(() => focus(...ids))) return;
  const before = returning;
  returning = null;
  if (goneOn()) return;
  if (before?.address === location.hash) {
    (links()[before.link] ?? root().querySelector("main")).focus({ preventScroll: true });
    return scrollTo({ top: before.top });
  }
  const element = ids.map((id) => document.getElementById(id)).find(Boolean);
  for (let box = element; (box = box?.closest("details")); box = box.parentElement) box.open = true;
  const control = element?.matches("[tabindex], input, select, textarea, button, a")
    ? element
    : element?.querySelector("input, select, textarea, button");
  control?.focus({ preventScroll: true });
  (control ?? element)?.scrollIntoView({ block: control?.matches("main") ? "start" : "nearest" });
}

/** If what had the focus is gone, hands it to the nearest block around it, so Tab goes on from there. */
export function keepFocusNear(around) {
  const usable = (node) => node.checkVisibility() && !node.disabled;
  if (document.activeElement !== document.body && usable(document.activeElement)) return;
  const near = around.find((node) => usable(node) && node.closest("main")) ?? root().querySelector("main");
  if (near.tabIndex < 0) near.tabIndex = -1;
  near.focus({ preventScroll: true });
}
