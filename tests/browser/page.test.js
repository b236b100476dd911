// The page in Chromium, worked with keys, drags and touches. What happened is read from the links
// and the files that it gives, replayed by the desktop program.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";

import { Tab, address, browser, desktop, finish, host, project, scratch, visitor } from "./support.js";

const SCENE = `title = "Test"
arena.size = [960, 640]
kind.ball = { gravity = 0, solid = true, restitution = 0.9 }
kind.player.control = { speed = 40 }
panel = { slider = { sets = "kind.ball.gravity" }, spawn = { kind = "ball", count = 100 } }
spawn = [{ kind = "player", at = [300, 320] }, { kind = "ball", at = [800, 500] }]
`;

// Where things are in a page of 1280 by 720 that shows that scene.
const SPAWN_100 = [90, 78];
const GRAVITY_SLIDER = [115, 55];
const TIMELINE_START = [380, 708];
const SHARE = [1249, 12];
const CLOSE_LEVEL_PANEL = [1249, 14];
const WHOLE_RUN = [427, 343];
const PLAY_ONLY = [427, 365];
const COPY_LINK = [452, 424];
const SAVE_HTML = [664, 424];
const RECOVER = [445, 385];
const HAND_BACK = [1210, 12];
const COPY_HANDED_BACK = [452, 419];
const SAVE_FIRST = [440, 385];
const DISCARD_CHANGES = [520, 385];
const FILE_MENU = [187, 14];
const FIRST_STORED_SCENE = [220, 215];

// Likewise for `playground`. The first two are the sliders' handles.
const PLAYGROUND_GRAVITY = [127, 101];
const PLAYGROUND_BOUNCE = [178, 123];
const PLAYGROUND_WANDERERS = [108, 193];

const fixture = (name) => project(`tests/fixtures/${name}`);
const textOf = (link) => inflateSync(Buffer.from(link.split("#scene=")[1], "base64url")).toString();

function written(name, text) {
  fs.writeFileSync(path.join(scratch, name), text);
  return path.join(scratch, name);
}

function linkTo(text, ...flags) {
  return desktop("share", written("test.toml", text), "--page", address, ...flags);
}

async function share(tab, ...choices) {
  for (const spot of [SHARE, ...choices]) await tab.click(spot);
  return tab.copied(() => tab.click(COPY_LINK));
}

// The dialog lists the files, a line each, and grows from its middle.
async function shareFiles(tab, count) {
  await tab.click(SHARE);
  return tab.copied(() => tab.click([COPY_LINK[0], COPY_LINK[1] + 9.5 * count]));
}

// x, y, vx and vy of each body at a recording's end, which must have the hash that the page stored.
function replay(link) {
  assert.match(textOf(link), new RegExp(`state_hash = "${JSON.parse(desktop("run", link, "--json")).hash}"`));
  const rows = desktop("run", link, "--csv", "-", "--every", "1000000").split("\n").slice(1);
  return rows.filter((row) => !row.startsWith("0,")).map((row) => row.split(",").slice(4, 8).map(Number));
}

async function saved(tab) {
  await tab.press("Control+s");
  return tab.downloaded(() => tab.press("Enter"));
}

afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(finish);

test("keys with no click, a slider, a spawn and a rewind replay on the desktop to the same hash", async () => {
  const tab = await Tab.open(await visitor(), linkTo(SCENE));
  await tab.hold("w");
  await tab.drag(GRAVITY_SLIDER, [400, 300]);
  await tab.click(SPAWN_100);
  await sleep(1500);
  await tab.click(TIMELINE_START);
  await tab.click(SPAWN_100);
  const link = await share(tab, WHOLE_RUN);

  const bodies = replay(link);
  assert.equal(bodies.length, 202);
  assert.ok(bodies[0][0] > 301 && bodies[0][1] === 320, `the player went forward: ${bodies[0]}`);
  assert.match(textOf(link), /set = "kind.ball.gravity"\nto = 3000/);
  const ticks = JSON.parse(desktop("run", link, "--json")).ticks;
  assert.equal(JSON.parse(desktop("run", link, "--json", "--ticks", "25")).bodies, 102, `the second spawn is in the past, of ${ticks} ticks`);
  assert.deepEqual(tab.errors, []);
  assert.deepEqual(tab.requests.filter((url) => !url.startsWith(address)), []);
});

test("the first screen changes gravity and bounce and spawns 500 wanderers within four steps", async () => {
  const tab = await Tab.open(await visitor());
  await tab.drag(PLAYGROUND_GRAVITY, [280, PLAYGROUND_GRAVITY[1]]);
  await tab.drag(PLAYGROUND_BOUNCE, [20, PLAYGROUND_BOUNCE[1]]);
  await tab.click(PLAYGROUND_WANDERERS);

  const link = await share(tab);
  assert.match(textOf(link), /\[kind.ball\][^[]*gravity = 2000\nrestitution = 0\n/);
  const wanderers = (scene) => desktop("run", scene, "--ticks", "0", "--csv", "-").split(",wanderer,").length;
  assert.equal(wanderers(link), wanderers("playground") + 500);
});

test("every built-in scene and stored format gives the desktop's hash", async () => {
  const { page } = await Tab.open(await visitor(), `${address}?scene=frames`);
  const scenes = fs.readdirSync(project("assets/scenes")).map((name) => project(`assets/scenes/${name}`));
  for (const file of [...scenes, ...["platformer-win", "heist-win", "format-1-terrain-and-moves", "format-1-rules-and-guards"].map((name) => fixture(`${name}.toml`))]) {
    const hash = await page.evaluate((text) => wasm_bindgen.simulate(text, 600), fs.readFileSync(file, "utf8"));
    assert.equal(hash, JSON.parse(desktop("run", file, "--ticks", "600", "--json")).hash, file);
  }
});

test("a shared link opens as tuned in a new tab, and unsaved work survives a reload", async () => {
  const context = await visitor();
  const first = await Tab.open(context, linkTo(SCENE));
  await first.drag(GRAVITY_SLIDER, [400, 300]);
  const link = await share(first);
  assert.ok(link.startsWith(`${address}#scene=`));

  // The first tab's work is not offered to the second, which would then not hear these keys.
  const second = await Tab.open(context, link);
  assert.match(fs.readFileSync(await saved(second), "utf8"), /gravity = 3000/);
  await second.page.close();

  await first.page.reload();
  await first.started();
  await first.click(RECOVER);
  assert.match(fs.readFileSync(await saved(first), "utf8"), /gravity = 3000/);
});

test("a reload shows what was saved and not the link, and the File menu has it in a new tab", async () => {
  const context = await visitor();
  const first = await Tab.open(context, linkTo(SCENE));
  await first.drag(GRAVITY_SLIDER, [400, 300]);
  await saved(first);
  for (let reloads = 0; reloads < 2; reloads++) {
    await first.page.reload();
    await first.started();
    assert.match(textOf(await share(first)), /gravity = 3000/);
  }
  await first.page.close();

  const second = await Tab.open(context, linkTo(SCENE));
  assert.match(textOf(await share(second)), /gravity = 0/);
  await second.click(FILE_MENU);
  await second.click(FIRST_STORED_SCENE);
  assert.match(textOf(await share(second)), /gravity = 3000/);
});

test("a save in a frame that blocks downloads is still there after a reload", async () => {
  const tab = Object.assign(new Tab(), { page: await (await visitor()).newPage() });
  const load = async (loading) => {
    await loading;
    await tab.page.frames()[1].waitForSelector("#cover", { state: "hidden" });
    await tab.frames(18);
  };
  await load(tab.page.goto(`${host}/no-downloads`));
  await tab.drag(PLAYGROUND_GRAVITY, [400, 300]);
  await tab.press("Control+s");
  await tab.press("Enter");
  await load(tab.page.reload());
  assert.match(textOf(await share(tab)), /gravity = 2000/);
});

test("a file with the open one's name changes nothing until it has opened", async () => {
  const tab = await Tab.open(await visitor(), linkTo(SCENE));
  const drop = (text) => tab.drop([written("level.toml", text)]);
  const other = SCENE.replace('"Test"', '"Other"');
  await drop(SCENE);
  await tab.drag(GRAVITY_SLIDER, [400, 300]);

  await drop(other);
  await tab.press("Escape");
  await drop('kind.a.solid = true\nspawn = [{ kind = "a", at = [600, 300], count = 100000 }]');
  await tab.click(DISCARD_CHANGES);
  // Longer than it takes to notice that a file has changed.
  await sleep(1000);
  await tab.frames();
  assert.match(textOf(await share(tab)), /"Test"[^]*gravity = 3000/, "one was cancelled, and one passes a limit");

  await drop(other);
  const file = await tab.downloaded(() => tab.click(SAVE_FIRST));
  assert.match(fs.readFileSync(file, "utf8"), /"Test"[^]*gravity = 3000/);
  assert.equal(textOf(await share(tab)), other);
});

test("a zip opens, and a map that is picked alone asks for its tileset", async () => {
  const tab = await Tab.open(await visitor(), linkTo(SCENE));
  const open = (...files) => tab.pick(() => tab.press("Control+o"), files);
  desktop("share", fixture("hill.tmx"), "--bundle", "hill.zip");
  await open(path.join(scratch, "hill.zip"));
  assert.equal(desktop("run", await shareFiles(tab, 3)), desktop("run", fixture("hill.tmx")));

  await open(fixture("level.tmx"));
  await tab.drop(["tiles.tsx", "start.tx"].map(fixture));
  await tab.drop([fixture("tiles.png")]);
  await tab.click(CLOSE_LEVEL_PANEL);
  const link = await shareFiles(tab, 5);
  assert.deepEqual(JSON.parse(desktop("check", link, "--json")).warnings, []);
  assert.equal(desktop("run", link), desktop("run", fixture("level.tmx")));
});

test("an exported file plays offline, and its player hands the run back", async () => {
  const title = "</script><script>document.title = 1</script>";
  const maker = await Tab.open(await visitor(), linkTo(SCENE.replace('"Test"', JSON.stringify(title))));
  await maker.click(SHARE);
  await maker.click(PLAY_ONLY);
  const file = await maker.downloaded(() => maker.click(SAVE_HTML));
  await maker.page.close();

  const player = await Tab.open(await visitor({ offline: true }), pathToFileURL(file).href);
  assert.equal(await player.page.title(), `wanderlab - ${title}`);
  await player.hold("w");
  await player.click(SPAWN_100);
  await player.click(HAND_BACK);
  const link = await player.copied(() => player.click(COPY_HANDED_BACK));
  assert.ok(link.startsWith(`${address}#scene=`), link);
  const bodies = replay(link);
  assert.ok(bodies.length === 2 && bodies[0][0] > 301, `${bodies}`);
  assert.deepEqual(player.requests.filter((url) => url.startsWith("http")), []);
});

test("the lab's keys do not scroll a page around it, and the browser keeps its own", async () => {
  const page = await (await visitor()).newPage();
  await page.goto(`${host}/tall`);
  const frame = page.frames()[1];
  await frame.waitForSelector("#cover", { state: "hidden" });
  await frame.evaluate(() => {
    window.keys = [];
    document.defaultView.addEventListener("keydown", (event) => keys.push(event), true);
  });
  for (const key of ["ArrowDown", "Space", "Control+s", "F12", "Control+l"]) await page.keyboard.press(key);
  await sleep(500);
  const left = await frame.evaluate(() => keys.filter((event) => !event.defaultPrevented).map((event) => event.key));
  assert.deepEqual([left, await page.evaluate(() => scrollY)], [["F12", "l"], 0]);
});

test("a hidden tab lets go of its keys and stops its clock", async () => {
  const tab = await Tab.open(await visitor(), linkTo(SCENE));
  const hide = (isHidden) =>
    tab.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, isHidden);
  await tab.page.keyboard.down("w");
  await tab.frames();
  await hide(true);
  await sleep(12_000);
  await hide(false);
  await tab.frames();
  const link = await share(tab, WHOLE_RUN);
  const [[x, , vx]] = replay(link);
  assert.ok(x > 301 && vx === 0, `${x}, ${vx}`);
  assert.ok(JSON.parse(desktop("run", link, "--json")).ticks < 12 * 60);
});

test("the touch stick steers, and a tap after a drag leaves the slider alone", async () => {
  const tab = await Tab.open(await visitor({ hasTouch: true }), linkTo(SCENE));
  // Its rows are taller, for fingers.
  await tab.swipe([115, 69], [140, 69]);
  await tab.swipe([900, 100], [900, 100]);
  const { x, y, width } = await tab.page.locator("#stick").boundingBox();
  await tab.swipe([x + width / 2, y + width / 2], [x + width / 2, y]);
  for (const spot of [SHARE, WHOLE_RUN]) await tab.swipe(spot, spot);
  const text = textOf(await tab.copied(() => tab.swipe([452, 439], [452, 439])));
  assert.match(text, /stick = \[0, 1\]/);
  assert.match(text, /kind.ball.gravity"\nto = 1\d\d\d\n/);
  assert.doesNotMatch(text, /to = 3000/);
});

test("it draws on a screen with more pixels than a texture may have", async () => {
  const context = await visitor({ viewport: { width: 640, height: 360 }, deviceScaleFactor: 3.5 });
  await context.addInitScript(() => {
    const real = WebGL2RenderingContext.prototype.getParameter;
    WebGL2RenderingContext.prototype.getParameter = function (name) {
      return name === this.MAX_TEXTURE_SIZE ? 2048 : real.call(this, name);
    };
  });
  const tab = await Tab.open(context, `${address}?scene=frames`);
  const { width } = await tab.page.locator("#lab").boundingBox();
  assert.deepEqual([Math.round(width), await tab.page.evaluate(() => lab.width <= 2048), tab.errors], [640, true, []]);
});

test("a damaged link, refused storage and a lack of WebGL2 stop nothing in silence", async () => {
  const context = await visitor();
  await context.addInitScript(() => Object.defineProperty(window, "localStorage", { get: () => { throw new DOMException("denied"); } }));
  const tab = await Tab.open(context, `${linkTo(SCENE).slice(0, -9)}<img src=x>`);
  assert.equal(await share(tab), "", "a dialog is in the way");
  await tab.press("Escape");
  await tab.drag(PLAYGROUND_GRAVITY, [400, 300]);
  assert.match(textOf(await share(tab)), /Playground/);
  assert.deepEqual(tab.errors, []);

  await context.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await assert.rejects(Tab.open(context), /needs WebGL2/);
});
