// Pressing a button leaves the field being typed in, which redraws the page. That drawing waits
// for the release, or the button could move away from under the pointer and miss its click.
let pressing = false;
let postponed;

/** Says whether `draw` has to wait. If so, it is called after the release. */
export const postpone = (draw) => Boolean(postponed?.push(draw));

export function watchPresses() {
  const release = () => {
    const drawings = postponed ?? [];
    [pressing, postponed] = [false, undefined];
    for (const draw of drawings) draw();
  };
  addEventListener("mousedown", ({ target }) => (pressing = !target.closest("select")), true);
  addEventListener("change", () => pressing && (postponed ??= []), true);
  // The second half of a double click would land on whatever took the first one's place.
  addEventListener("click", (event) => {
    if (event.detail < 2 || !event.target.closest("button")) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
  for (const type of ["mouseup", "dragstart", "contextmenu", "keydown"]) {
    addEventListener(type, () => (postponed ? setTimeout(release) : release()), true);
  }
}
