// Events go to Python, and Python's HTML comes back.
import { entries } from "./dom/parts.js";

export { listen } from "./dom/events.js";
export { focus } from "./dom/focus.js";
export { morph, reset } from "./dom/morph.js";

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
