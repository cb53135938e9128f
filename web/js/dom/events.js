// Elements name what they trigger: data-click, data-submit, data-change or data-input.
// data-hotkey lists key codes that click.
import { watchAsking, watchLinks } from "./focus.js";
import { TYPING, entries, root } from "./parts.js";
import { isPending } from "./pending.js";
import { watchPresses } from "./presses.js";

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
  watchAsking();
  watchLinks(() => send("navigation.follow", root()));
  addEventListener("beforeunload", (event) => {
    const field = document.activeElement;
    // Leaving the field hands over what is being typed, but the tab may close before it is stored.
    const typed = field?.matches("input[data-change], textarea[data-change]") && field.value !== field.defaultValue;
    field?.blur();
    if (typed || root().querySelector("[data-unstored]") || isPending()) event.preventDefault();
  });
}
