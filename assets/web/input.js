// Which keys are the lab's, and whether the page has been away.

// With Ctrl or Command. The rest, copy and paste among them, are the browser's.
const OUR_CHORDS = /^([aosyz0=+-]|Arrow.*|Backspace|Delete|Home|End|Control|Meta|Shift|Alt)$/i;
// What has happened since the program last asked.
const away = new Set();
let canOpenFiles = false;

// On a layout without Latin letters, a chord goes by the key's place.
const keyName = ({ key, code }) => (/^[ -~]+$/.test(key) ? key : code.replace("Key", ""));

function isBrowsersKey(event) {
  const { key, ctrlKey, metaKey, altKey } = event;
  // Ctrl with Alt is AltGr, which types.
  if (ctrlKey && altKey) return false;
  return ctrlKey || metaKey ? !OUR_CHORDS.test(keyName(event)) : /^F([2-9]|1\d)$/.test(key) || (altKey && key.startsWith("Arrow"));
}

// The canvas swallows every key that reaches it, so the browser's own are stopped on their way there.
addEventListener(
  "keydown",
  (event) => {
    if (isBrowsersKey(event)) return event.stopPropagation();
    const isOpenChord = (event.ctrlKey || event.metaKey) && !event.altKey && keyName(event).toLowerCase() === "o";
    if (isOpenChord && !event.repeat && !event.target.matches(".field") && canOpenFiles) openPicker();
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

Object.assign(wanderlabPage, {
  takeWasHidden: () => away.delete("hidden") || document.hidden,
  takeLostFocus: () => away.delete("focus"),
  allowOpening: (isAllowed) => (canOpenFiles = isAllowed),
});
