// The stick and the buttons of a touch screen. See `src/editor/platform/web/touch.rs`.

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
for (const { id: button } of element("buttons").children) {
  follow(element(button), (finger) => {
    if (finger && !pad.held.has(button)) pad.tapped.add(button);
    pad.held[finger ? "add" : "delete"](button);
    element(button).classList.toggle("down", Boolean(finger));
  });
}

Object.assign(wanderlabPage, {
  isTouched: () => isTouched,
  placePad(stickArea, buttonsArea, buttons) {
    element("pad").hidden = false;
    place(element("stick-area"), stickArea);
    place(element("buttons"), buttonsArea);
    for (const button of element("buttons").children) button.hidden = !buttons.split(" ").includes(button.id);
    // In a strip under the arena, each goes to its own end, where a thumb is.
    const isStrip = stickArea[2] > stickArea[3];
    element("stick-area").style.justifyContent = isStrip ? "start" : "";
    element("buttons").style.justifyContent = isStrip ? "end" : "";
  },
  hidePad: () => (element("pad").hidden = true),
  stick: () => [pad.x, pad.y],
  takeButton: (button) => pad.tapped.delete(button) || pad.held.has(button),
});
