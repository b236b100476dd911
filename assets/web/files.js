// Files and copied text, in and out, and what is kept between visits.

// A little over the program's own limit, so that it is the one to name it.
const MOST_BYTES = 65 << 20;
const MOST_FILES = 10_000;
const PREFIX = "wanderlab:";
const REOPEN = `${PREFIX}reopen`;
const firstAddress = location.href;
const batches = [];
const locks = new Map();
let otherTabs = [];

async function give(named) {
  const read = async ([path, file]) => {
    const buffer = file.size <= MOST_BYTES ? await file.arrayBuffer().catch(() => null) : null;
    return { path, bytes: buffer && new Uint8Array(buffer) };
  };
  batches.push(await Promise.all(named.map(read)));
  canvas.focus();
}

// Adds a dropped file, or all that is in a dropped folder.
async function walk(entry, found) {
  if (entry.isFile) return found.push([entry.fullPath.slice(1), await new Promise((done, fail) => entry.file(done, fail))]);
  const reader = entry.createReader();
  for (let more; (more = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const inner of more) if (found.length < MOST_FILES && !inner.name.startsWith(".")) await walk(inner, found);
  }
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", async (event) => {
  event.preventDefault();
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = [];
  for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
    if (entry?.isDirectory) await walk(entry, found).catch(() => found.push([entry.name, file]));
    else found.push([file.name, file]);
  }
  give(found);
});
element("picker").addEventListener("change", ({ target }) => {
  give([...target.files].map((file) => [file.name, file])).then(() => (target.value = ""));
});

// Storage throws when it is full, and at the first touch when it is switched off.
function withStorage(work, otherwise) {
  try {
    return work(localStorage, sessionStorage);
  } catch {
    return otherwise;
  }
}

// Safari opens its file dialog, and copies, only during a tap or a key press. The program hears of
// that a few frames later, so both are begun here at once, and finished when it asks.
let isPickerOpened = false;
let pendingCopy = null;
let wasCopied;

function openPicker() {
  isPickerOpened = true;
  element("picker").click();
}

function beginCopy() {
  if (!navigator.clipboard?.write) return;
  const copy = {};
  const text = new Promise((give, abandon) => Object.assign(copy, { give, abandon }));
  const item = new ClipboardItem({ "text/plain": text.then((text) => new Blob([text], { type: "text/plain" })) });
  copy.hasWorked = navigator.clipboard.write([item]).then(() => true, () => false);
  pendingCopy?.abandon();
  pendingCopy = copy;
}

// For a page on plain http, which has no clipboard object.
function copySelection(text) {
  const field = Object.assign(document.createElement("textarea"), { value: text });
  field.addEventListener("copy", (event) => event.stopPropagation());
  document.body.append(field);
  field.select();
  const hasWorked = document.execCommand("copy");
  field.remove();
  canvas.focus({ preventScroll: true });
  return hasWorked;
}

async function findOtherTabs() {
  otherTabs = (await navigator.locks?.query().catch(() => null))?.held.map((lock) => lock.name) ?? [];
}

Object.assign(wanderlabPage, {
  pickFiles() {
    if (!isPickerOpened) element("picker").click();
    isPickerOpened = false;
  },
  async copy(text) {
    const begun = pendingCopy;
    pendingCopy = null;
    begun?.give(text);
    const hasWorked = (await begun?.hasWorked) || copySelection(text);
    if (!hasWorked) prompt("Copy this:", text);
    wasCopied = hasWorked;
  },
  takeCopied() {
    const answer = wasCopied;
    wasCopied = undefined;
    return answer;
  },
  takeFiles: () => batches.shift() ?? [],
  download(name, contents) {
    const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },

  storedNames: () => withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length)), []),
  stored: (name) => withStorage((storage) => storage.getItem(PREFIX + name), null),
  store: (name, text) => withStorage((storage) => (text === undefined ? storage.removeItem(PREFIX + name) : storage.setItem(PREFIX + name, text), true), false),
  // Only this tab remembers it. A frame goes back to its first address when the page around it is reloaded.
  reopenOnReload: (entry) => withStorage((_, tab) => tab.setItem(REOPEN, JSON.stringify({ entry, addresses: [firstAddress, location.href] }))),
  savedBeforeReload: () =>
    withStorage((_, tab) => {
      const { entry, addresses } = JSON.parse(tab.getItem(REOPEN));
      return addresses.includes(firstAddress) ? entry : undefined;
    }),
  uniqueId: () => `${Date.now()}-${Math.random().toString(36).slice(2)}`,
  lock(name) {
    if (otherTabs.includes(PREFIX + name)) return false;
    const released = new Promise((release) => locks.set(name, release));
    navigator.locks?.request(PREFIX + name, () => released).catch(() => {});
    return true;
  },
  unlock: (name) => locks.get(name)?.(),
});
