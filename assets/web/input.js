// Which keys are the lab's, whether the page has been away, and the touch stick.

// With Ctrl or Command. The rest, copy and paste among them, are the browser's.
const OUR_CHORDS = /^([aosyz0=+-]|Arrow.*|Backspace|Delete|Home|End|Control|Meta|Shift|Alt)$/i;
// What has happened since the program last asked.
const away = new Set();

function isBrowsersKey({ key, code, ctrlKey, metaKey, altKey }) {
  // On a layout without Latin letters, a chord goes by the key's place. Ctrl with Alt is AltGr, which types.
  const name = /^[ -~]+$/.test(key) ? key : code.replace("Key", "");
  if (ctrlKey && altKey) return false;
  return ctrlKey || metaKey ? !OUR_CHORDS.test(name) : /^F([2-9]|1\d)$/.test(key) || (altKey && key.startsWith("Arrow"));
}

// The canvas swallows every key that reaches it, so the browser's own are stopped on their way there.
addEventListener(
  "keydown",
  (event) => {
    if (isBrowsersKey(event)) return event.stopPropagation();
    if (event.target === document.body && element("cover").hidden) {
      event.preventDefault();
      canvas.focus({ preventScroll: true });
      canvas.dispatchEvent(new KeyboardEvent("keydown", event));
    }
  },
  true,
);
addEventListener("blur", () => away.add("focus"));
document.addEventListener("visibilitychange", () => away.add("focus").add("hidden"));

const pad = { x: 0, y: 0, held: new Set(), tapped: new Set() };
let isTouched = matchMedia("(pointer: coarse)").matches;
addEventListener("touchend", () => (isTouched = true), true);

// Calls `press` with each place that a finger on the control is at, and with nothing when it lifts.
function follow(control, press) {
  control.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    control.setPointerCapture(event.pointerId);
    press(event);
  });
  control.addEventListener("pointermove", (event) => control.hasPointerCapture(event.pointerId) && press(event));
  for (const end of ["pointerup", "pointercancel"]) control.addEventListener(end, () => press(null));
  control.addEventListener("contextmenu", (event) => event.preventDefault());
}

follow(element("stick"), (finger) => {
  const { left, top, width } = element("stick").getBoundingClientRect();
  // Full tilt comes a little inside the rim.
  const reach = 0.38 * width;
  const [x, y] = finger ? [finger.clientX - left - width / 2, finger.clientY - top - width / 2] : [0, 0];
  const length = Math.max(reach, Math.hypot(x, y));
  Object.assign(pad, { x: x / length, y: -y / length });
  element("knob").style.transform = `translate(${pad.x * reach}px, ${-pad.y * reach}px)`;
});
for (const button of ["jump", "dash"]) {
  follow(element(button), (finger) => {
    if (finger && !pad.held.has(button)) pad.tapped.add(button);
    pad.held[finger ? "add" : "delete"](button);
    element(button).classList.toggle("down", Boolean(finger));
  });
}

Object.assign(wanderlabPage, {
  takeWasHidden: () => away.delete("hidden") || document.hidden,
  takeLostFocus: () => away.delete("focus"),
  isTouched: () => isTouched,
  placePad(area, stick, jump, dash) {
    const [left, top, width, height] = [...area].map((length) => `${length * wanderlabPage.stretch}px`);
    Object.assign(element("pad").style, { left, top, width, height });
    for (const [id, isShown] of Object.entries({ pad: stick, jump, dash })) element(id).hidden = !isShown;
  },
  takePad: () => [pad.x, pad.y, ...["jump", "dash"].map((button) => Number(pad.tapped.delete(button) || pad.held.has(button)))],
});
