// Events go to Python, and Python's HTML comes back. Elements name what they trigger:
// data-click, data-submit, data-change or data-input. data-hotkey lists key codes that click.
import { Idiomorph } from "idiomorph";

const root = () => document.getElementById("app");
const entries = (form, submitter) =>
  [...new FormData(form, submitter)].filter(([, value]) => typeof value === "string");
const TYPING = "textarea, select, input:not([type=radio], [type=checkbox], [type=file])";

// Pressing a button leaves the field being typed in, which redraws the page. That drawing waits
// for the release, or the button could move away from under the pointer and miss its click.
let pressing = false;
let postponed;

function watchPresses() {
  const release = () => {
    const drawings = postponed ?? [];
    [pressing, postponed] = [false, undefined];
    for (const draw of drawings) draw();
  };
  addEventListener("mousedown", ({ target }) => (pressing = !target.closest("select")), true);
  addEventListener("change", () => pressing && (postponed ??= []), true);
  for (const type of ["mouseup", "dragstart", "contextmenu", "keydown"]) {
    addEventListener(type, () => (postponed ? setTimeout(release) : release()), true);
  }
}

// Back returns to the link that was followed, however far down its screen that is.
const links = () => [...root().querySelectorAll("main a")];
let returning;

function watchLinks(follow) {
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

export function listen(handler) {
  const send = (action, element, { files = [], submitter } = {}) => {
    const form = element.closest("form");
    const value = element.type === "checkbox" && !element.checked ? "" : (element.value ?? "");
    const detail = { data: element.dataset, value, form: form ? entries(form, submitter) : [] };
    handler(action, JSON.stringify(detail), element, [...files]);
  };
  for (const type of ["click", "submit", "change"]) {
    document.addEventListener(type, (event) => {
      const element = event.target.closest(`[data-${type}]`);
      if (!element) return;
      event.preventDefault();
      send(element.dataset[type], element, { files: element.files ?? [], submitter: event.submitter });
      if (element.type === "file") element.value = "";
    });
  }
  let pause;
  document.addEventListener("input", ({ target }) => {
    const element = target.closest("[data-input]");
    if (!element) return;
    clearTimeout(pause);
    pause = setTimeout(send, target.matches("input:is([type=search], [type=text]), textarea") ? 200 : 0,
      element.dataset.input, element);
  });
  document.addEventListener("keydown", (event) => {
    const modified = event.repeat || event.ctrlKey || event.metaKey || event.altKey;
    if (modified || event.defaultPrevented || event.target.matches(TYPING)) return;
    const scope = document.querySelector("dialog[open]") ?? root();
    const element = scope.querySelector(`[data-hotkey~="${CSS.escape(event.code)}"]`);
    if (!element) return;
    event.preventDefault();
    element.focus();
    element.click();
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (event.defaultPrevented || !event.dataTransfer.files.length) return;
    event.preventDefault();
    const element = event.target.closest("[data-drop]") ?? root().querySelector("[data-drop]");
    send(element.dataset.drop, element, { files: event.dataTransfer.files });
  });
  watchPresses();
  watchLinks(() => send("navigation.follow", root()));
  addEventListener("beforeunload", (event) => {
    document.activeElement?.blur(); // Hands over what is being typed.
    if (root().querySelector("[data-unstored]")) event.preventDefault();
  });
}

const preset = (node) =>
  node.matches("option") ? node.defaultSelected : `${node.defaultChecked} ${node.defaultValue}`;

/**
 * Shows new HTML. What the user typed, chose or unfolded stays until its template changes, or
 * until the page has `moved` to another screen or episode.
 */
export function morph(html, moved) {
  if (postponed) return void postponed.push(() => morph(html, moved));
  const usersOwn = new WeakSet();
  const around = [];
  for (let node = document.activeElement; root().contains(node); node = node.parentElement) around.push(node);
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
  if (around.length) keepFocusNear(around);
}

/** If what had the focus is gone, hands it to the nearest block around it, so Tab goes on from there. */
function keepFocusNear(around) {
  const usable = (node) => node.checkVisibility() && !node.disabled;
  if (document.activeElement !== document.body && usable(document.activeElement)) return;
  const near = around.find((node) => usable(node) && node.closest("main")) ?? root().querySelector("main");
  if (near.tabIndex < 0) near.tabIndex = -1;
  near.focus({ preventScroll: true });
}

/** Puts a form or one control back to what its template says. */
export function reset(element) {
  if (element.matches("form")) return element.reset();
  for (const option of element.options ?? []) option.selected = option.defaultSelected;
  if (element.matches("[type=radio], [type=checkbox]")) element.checked = element.defaultChecked;
  else if (element.matches("input, textarea")) element.value = element.defaultValue;
}

/** Focuses the first of these ids that exists, unfolding what hides it. */
export function focus(...ids) {
  if (postponed) return void postponed.push(() => focus(...ids));
  const before = returning;
  returning = null;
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

/** Opens a modal dialog. `answer` resolves with its form's entries as JSON, or "" if dismissed. */
export function dialog(html) {
  const element = document.body.appendChild(document.createElement("dialog"));
  element.innerHTML = html;
  element.setAttribute("aria-labelledby", element.querySelector("h2").id);
  const answer = new Promise((resolve) => {
    // The policy forbids submitting forms, so the dialog is closed here.
    element.addEventListener("submit", (event) => {
      event.preventDefault();
      element.close(event.submitter?.formNoValidate ? "" : JSON.stringify(entries(event.target, event.submitter)));
    });
    element.addEventListener("close", () => {
      element.remove();
      resolve(element.returnValue);
    });
  });
  element.showModal();
  return { element, answer };
}

export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Resolves once the browser has had the chance to paint, even in a hidden tab. */
export const painted = () =>
  new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 50);
  });
