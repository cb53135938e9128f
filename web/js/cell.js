// Keys, sound, the ticking clock and staying awake, for a screen that has a [data-codes] element.
// That attribute lists the key codes that Python wants, or is "*" while a key is being learnt.

const BOUNCE_MS = 250;
const TYPING = "textarea, input:not([type=radio], [type=checkbox], [type=file])";
const FOR_TYPING = /^(Backspace|Delete|Home|End|Arrow.*|Process|Dead|Unidentified|.)$/u;
const MODIFIER = /^(Shift|Control|Alt|Meta)/;

const screen = () => document.querySelector("[data-codes]");
const flag = (name, on) => document.documentElement.toggleAttribute(`data-${name}`, on);
const lastMoved = new Map();
let handler, sound, ticking, awake, alarmed;

/** Sends `onKey(code, milliseconds)` each real press while such a screen shows. */
export function attend(onKey) {
  if (!handler) {
    addEventListener("keydown", keyDown, true);
    addEventListener("keyup", keyUp, true);
    sound = new AudioContext(); // Slow to open, so not left to the first press.
  }
  handler = onKey;
  ticking ??= setInterval(tick, 100);
}

function wanted({ code, ctrlKey, metaKey, altKey }) {
  const codes = screen()?.dataset.codes;
  if (codes === undefined || ctrlKey || metaKey || altKey || !code) return false;
  if (document.querySelector("dialog[open]")) return false;
  return codes === "*" ? code !== "Tab" && !MODIFIER.test(code) : codes.split(" ").includes(code);
}

function keyDown(event) {
  const { code, target, timeStamp } = event;
  if (code === "F5" && screen()) event.preventDefault();
  if (target.matches?.(TYPING) && target.closest("[data-codes]")) {
    if (event.isComposing || FOR_TYPING.test(event.key)) return;
    if (event.key === "Enter" && target.form) return;
    if (["Enter", "Escape"].includes(event.key)) return target.blur();
  }
  if (!wanted(event)) return;
  event.preventDefault();
  const bounced = Math.abs(timeStamp - lastMoved.get(code)) < BOUNCE_MS;
  lastMoved.set(code, timeStamp);
  if (event.repeat || bounced) return;
  // A half-typed note is handed over first, so that it stays with its own trial.
  if (target.matches?.(TYPING)) target.blur();
  screen().querySelector(":popover-open")?.hidePopover();
  handler(code, timeStamp);
}

function keyUp(event) {
  if (!wanted(event) || event.target.matches?.(TYPING)) return;
  event.preventDefault(); // Space would click the button that has the focus.
  lastMoved.set(event.code, event.timeStamp); // A pedal also bounces as it is let go.
}

function tick() {
  const showing = Boolean(screen());
  flag("unfocused", showing && !document.hasFocus());
  stayAwake(showing && !document.hidden);
  const clock = document.querySelector("[data-began]");
  const seconds = clock ? (performance.now() - clock.dataset.began) / 1000 : 0;
  const over = seconds >= parseFloat(clock?.dataset.limit);
  flag("over-time", over);
  if (clock) {
    const [digits, text] = [clock.querySelector("[role=timer]"), `${Math.max(0, Math.floor(seconds))}`];
    if (digits.textContent !== text) digits.textContent = text;
    clock.querySelector("progress")?.setAttribute("value", seconds);
  }
  if (over && alarmed !== clock.dataset.began) {
    alarmed = clock.dataset.began;
    play(clock.dataset.tone);
  }
  if (!showing) ticking = void clearInterval(ticking);
}

function stayAwake(needed) {
  if (needed) {
    awake ??= navigator.wakeLock?.request("screen").catch(() => null);
  } else {
    awake?.then((lock) => lock?.release());
    awake = undefined;
  }
}

/** Plays notes, given in hertz with spaces between them. */
export function play(notes) {
  if (sound.state === "suspended") sound.resume().catch(() => {});
  notes.split(" ").forEach((hertz, index) => {
    const at = sound.currentTime + index * 0.13;
    const volume = new GainNode(sound, { gain: 0 });
    volume.gain.setTargetAtTime(0.4, at, 0.004).setTargetAtTime(0, at + 0.09, 0.008);
    const note = new OscillatorNode(sound, { type: "triangle", frequency: Number(hertz) });
    note.connect(volume).connect(sound.destination);
    note.start(at);
    note.stop(at + 0.13);
  });
}

/** A picture as a JPEG data address that is at most `side` pixels wide and high. */
export async function shrunk(file, side) {
  const picture = await createImageBitmap(file);
  const scale = Math.min(1, side / Math.max(picture.width, picture.height));
  const [width, height] = [picture.width, picture.height].map((each) => Math.ceil(each * scale));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, width, height);
  pen.drawImage(picture, 0, 0, width, height);
  return canvas.toDataURL("image/jpeg", 0.75);
}
