// Taps on the program's hotspots, and the real text box that is laid over the one being typed in.
// See `src/editor/platform/web/typing.rs`.

// A pointer that moves further than this between going down and up is dragging.
const TAP_PIXELS = 6;
// iOS zooms the page in on a box with smaller text.
const TOUCH_FONT_PIXELS = 16;
let hotspots = [];
// The hotspot's id and the page's box, while one is being typed in.
let typing = null;
const typed = [];
let pressedAt = null;

function send(ending = "") {
  typed.push(typing.id, typing.field.value, ending);
}

function closeField() {
  const field = typing?.field;
  typing = null;
  if (!field) return;
  if (document.activeElement === field) canvas.focus({ preventScroll: true });
  field.hidden = true;
}

function openField({ id, purpose, text, area }, selectsAll) {
  if (typing) send("Blur");
  closeField();
  const field = element(purpose === "paragraph" ? "paragraph" : "line");
  place(field, area);
  field.style.fontSize = `${Math.max(13 * wanderlabPage.zoom, isTouched ? TOUCH_FONT_PIXELS : 0)}px`;
  Object.assign(field, { hidden: false, value: text });
  field.focus();
  field.setSelectionRange(selectsAll ? 0 : text.length, text.length);
  typing = { id, field };
}

function hotspotAt({ clientX, clientY }) {
  return hotspots.find(({ area }) => {
    const [left, top, width, height] = inPixels(area);
    return clientX >= left && clientX <= left + width && clientY >= top && clientY <= top + height;
  });
}

canvas.addEventListener("pointerdown", (event) => (pressedAt = event.isPrimary && event.button === 0 ? event : null));
canvas.addEventListener("pointermove", ({ clientX, clientY }) => {
  if (pressedAt && Math.hypot(clientX - pressedAt.clientX, clientY - pressedAt.clientY) > TAP_PIXELS) pressedAt = null;
});
canvas.addEventListener("pointerup", () => {
  const hotspot = pressedAt && hotspotAt(pressedAt);
  pressedAt = null;
  if (!hotspot) return;
  if (hotspot.purpose === "open") openPicker();
  else if (hotspot.purpose === "copy") beginCopy();
  else openField(hotspot, hotspot.purpose === "number");
});

function pressOnCanvas(...keys) {
  for (const key of keys) canvas.dispatchEvent(new KeyboardEvent("keydown", key));
  for (const key of keys.reverse()) canvas.dispatchEvent(new KeyboardEvent("keyup", key));
}

for (const field of document.querySelectorAll(".field")) {
  field.addEventListener("input", () => typing && send());
  field.addEventListener("keydown", (event) => {
    // An input method has its own use for these keys. Safari reports its last one only by this code.
    if (!typing || event.isComposing || event.keyCode === 229) return;
    if (["Enter", "Escape", "Tab"].includes(event.key)) {
      event.preventDefault();
      send(event.key);
      closeField();
    } else if ((event.ctrlKey || event.metaKey) && keyName(event).toLowerCase() === "s") {
      event.preventDefault();
      pressOnCanvas({ key: "Control", code: "ControlLeft" }, { key: "s", code: "KeyS" });
    }
  });
  field.addEventListener("blur", () => {
    // The box stays the active element when it is only the window that has lost the focus.
    if (typing?.field !== field || document.activeElement === field) return;
    send("Blur");
    closeField();
    if (document.activeElement === document.body) canvas.focus({ preventScroll: true });
  });
  // The program would otherwise paste or cut a second time.
  for (const name of ["copy", "cut", "paste"]) field.addEventListener(name, (event) => event.stopPropagation());
}

Object.assign(wanderlabPage, {
  placeHotspots(list, zoom) {
    wanderlabPage.zoom = zoom;
    hotspots = JSON.parse(list);
    const current = hotspots.find(({ id }) => id === typing?.id);
    if (current) place(typing.field, current.area);
  },
  typeInto(id, selectsAll) {
    const hotspot = hotspots.find((own) => own.id === id);
    if (!hotspot || typing?.id === id || pressedAt) return;
    closeField();
    openField(hotspot, selectsAll);
  },
  stopTyping: closeField,
  takeTyping: () => typed.splice(0),
});
