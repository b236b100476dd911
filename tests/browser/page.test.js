// The page in Chromium, worked with keys, drags and touches. What happened is read from the links
// and the files that it gives, replayed by the desktop program.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { Tab, address, browser, desktop, finish, host, linkTo, project, scratch, textOf, visitor, written } from "./support.js";

const SCENE = `title = "Test"
arena.size = [960, 640]
kind.ball = { gravity = 0, solid = true, restitution = 0.9 }
kind.player.control = { speed = 40 }
panel = { slider = { sets = "kind.ball.gravity" }, spawn = { kind = "ball", count = 100 } }
spawn = [{ kind = "player", at = [300, 320] }, { kind = "ball", at = [800, 500] }]
`;

const WHOLE_RUN = /^The whole run/;
const fixture = (name) => project(`tests/fixtures/${name}`);

// Past the right end of the slider.
async function slideToEnd(tab, label) {
  const [left, top, , height] = await tab.find(label);
  await tab.drag([left + 110, top + height / 2], [400, 300]);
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
  await slideToEnd(tab, "gravity");
  await tab.click("+100 ball");
  await sleep(1500);
  await tab.press("p");
  const [left, top] = await tab.find(/ s, tick /);
  await tab.click([left + 2, top + 22]);
  await tab.click("+100 ball");
  const link = await tab.share([WHOLE_RUN]);

  const bodies = replay(link);
  assert.equal(bodies.length, 202);
  assert.ok(bodies[0][0] > 301 && bodies[0][1] === 320, `the player went forward: ${bodies[0]}`);
  assert.match(textOf(link), /set = "kind.ball.gravity"\nto = 3000/);
  const ticks = JSON.parse(desktop("run", link, "--json")).ticks;
  assert.equal(JSON.parse(desktop("run", link, "--json", "--ticks", "25")).bodies, 102, `the second spawn is in the past, of ${ticks} ticks`);
  assert.deepEqual(tab.errors, []);
  assert.deepEqual(tab.requests.filter((url) => !url.startsWith(address)), []);
});

test("Reach finds a win with no threads, and its card can be dragged aside and still be used", async () => {
  const game = `${SCENE}zone = [{ name = "exit", rect = [340, 280, 380, 360] }]
rule = [{ when = "player", touches = "exit", then = "win" }]
view.paused = true`;
  const tab = await Tab.open(await visitor(), linkTo(game));
  await tab.click("Reach");
  const [x, y] = await tab.spot(/^Won, in/);
  await tab.drag([x, y], [x - 300, y + 400]);
  const moved = await tab.spot(/^Won, in/);
  assert.ok(Math.hypot(moved[0] - (x - 300), moved[1] - (y + 400)) < 10, `the card is at ${moved}`);
  await tab.click("Watch");
  await tab.find(/^Watching one way there/);
  assert.deepEqual(tab.errors, []);
});

test("the first screen changes gravity and bounce and spawns 500 wanderers within four steps", async () => {
  const tab = await Tab.open(await visitor());
  await slideToEnd(tab, "gravity");
  await tab.drag(await tab.after("bounce", 100), [20, 300]);
  await tab.click("+500 wanderer");

  const link = await tab.share();
  assert.match(textOf(link), /\[kind.ball\][^[]*gravity = 2000\nrestitution = 0\n/);
  const wanderers = (scene) => desktop("run", scene, "--ticks", "0", "--csv", "-").split(",wanderer,").length;
  assert.equal(wanderers(link), wanderers("playground") + 500);
});

test("every built-in scene and stored format gives the desktop's hash", async () => {
  const { page } = await Tab.open(await visitor(), `${address}?scene=frames`);
  const scenes = fs.readdirSync(project("assets/scenes")).map((name) => project(`assets/scenes/${name}`));
  for (const file of [...scenes, ...["platformer-win", "heist-win", "format-1-terrain-and-moves", "format-1-rules-and-guards", "format-1-character"].map((name) => fixture(`${name}.toml`))]) {
    const hash = await page.evaluate((text) => wasm_bindgen.simulate(text, 600), fs.readFileSync(file, "utf8"));
    assert.equal(hash, JSON.parse(desktop("run", file, "--ticks", "600", "--json")).hash, file);
  }
});

test("a shared link opens as tuned in a new tab, and unsaved work survives a reload", async () => {
  const context = await visitor();
  const first = await Tab.open(context, linkTo(SCENE));
  await slideToEnd(first, "gravity");
  const link = await first.share();
  assert.ok(link.startsWith(`${address}#scene=`));

  // The first tab's work is not offered to the second, which would then not hear these keys.
  const second = await Tab.open(context, link);
  assert.match(fs.readFileSync(await saved(second), "utf8"), /gravity = 3000/);
  await second.page.close();

  await first.page.reload();
  await first.started();
  await first.click("Recover");
  assert.match(fs.readFileSync(await saved(first), "utf8"), /gravity = 3000/);
});

test("a reload shows what was saved and not the link, and the File menu has it in a new tab", async () => {
  const context = await visitor();
  const first = await Tab.open(context, linkTo(SCENE));
  await slideToEnd(first, "gravity");
  await saved(first);
  for (let reloads = 0; reloads < 2; reloads++) {
    await first.page.reload();
    await first.started();
    assert.match(textOf(await first.share()), /gravity = 3000/);
  }
  await first.page.close();

  const second = await Tab.open(context, linkTo(SCENE));
  assert.match(textOf(await second.share()), /gravity = 0/);
  await second.click("File");
  await second.click(/\.toml$/);
  assert.match(textOf(await second.share()), /gravity = 3000/);
});

test("a save in a frame that blocks downloads is still there after a reload", async () => {
  const tab = await Tab.open(await visitor(), `${host}/no-downloads`);
  await slideToEnd(tab, "gravity");
  await tab.press("Control+s");
  await tab.press("Enter");
  await tab.page.reload();
  await tab.started();
  assert.match(textOf(await tab.share()), /gravity = 2000/);
});

test("a file with the open one's name changes nothing until it has opened", async () => {
  const tab = await Tab.open(await visitor(), linkTo(SCENE));
  const drop = (text) => tab.drop([written("level.toml", text)]);
  const other = SCENE.replace('"Test"', '"Other"');
  await drop(SCENE);
  await slideToEnd(tab, "gravity");

  await drop(other);
  await tab.press("Escape");
  await drop('kind.a.solid = true\nspawn = [{ kind = "a", at = [600, 300], count = 100000 }]');
  await tab.click(/^(Discard|Don't)/);
  // Longer than it takes to notice that a file has changed.
  await sleep(1000);
  await tab.frames();
  assert.match(textOf(await tab.share()), /"Test"[^]*gravity = 3000/, "one was cancelled, and one passes a limit");

  await drop(other);
  const file = await tab.downloaded(() => tab.click("Save"));
  assert.match(fs.readFileSync(file, "utf8"), /"Test"[^]*gravity = 3000/);
  assert.equal(textOf(await tab.share()), other);
});

test("a zip opens, and a map that is picked alone asks for its tileset", async () => {
  const tab = await Tab.open(await visitor(), linkTo(SCENE));
  const open = (...files) => tab.pick(() => tab.press("Control+o"), files);
  desktop("share", fixture("hill.tmx"), "--bundle", "hill.zip");
  await open(path.join(scratch, "hill.zip"));
  assert.equal(desktop("run", await tab.share()), desktop("run", fixture("hill.tmx")));

  await open(fixture("level.tmx"));
  await tab.drop(["tiles.tsx", "start.tx"].map(fixture));
  await tab.drop([fixture("tiles.png")]);
  await tab.click("Close");
  const link = await tab.share();
  assert.deepEqual(JSON.parse(desktop("check", link, "--json")).warnings, []);
  assert.equal(desktop("run", link), desktop("run", fixture("level.tmx")));
});

test("an exported file plays offline, and its player hands the run back", async () => {
  const title = "</script><script>document.title = 1</script>";
  const maker = await Tab.open(await visitor(), linkTo(SCENE.replace('"Test"', JSON.stringify(title))));
  await maker.click("Share");
  await maker.click(/^Play only/);
  const file = await maker.downloaded(() => maker.click("Save as one HTML file"));
  await maker.page.close();

  const player = await Tab.open(await visitor({ offline: true }), pathToFileURL(file).href);
  assert.equal(await player.page.title(), `wanderlab - ${title}`);
  await player.hold("w");
  await player.click([90, 78]);
  await player.click("Hand back this run");
  const link = await player.copied(() => player.click("Copy link"));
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
  const link = await tab.share([WHOLE_RUN]);
  const [[x, , vx]] = replay(link);
  assert.ok(x > 301 && vx === 0, `${x}, ${vx}`);
  assert.ok(JSON.parse(desktop("run", link, "--json")).ticks < 12 * 60);
});

test("a notice says Copied only if the text was, and otherwise the text is shown", async () => {
  const context = await visitor();
  await context.addInitScript(() => {
    Object.defineProperty(navigator, "clipboard", { value: undefined });
    document.execCommand = () => false;
  });
  const tab = await Tab.open(context, linkTo(SCENE));
  const shown = new Promise((resolve) => tab.page.on("dialog", (dialog) => dialog.dismiss().then(() => resolve(dialog.defaultValue()))));
  for (const label of ["Share", "Copy link"]) await tab.click(label);
  assert.equal(textOf(await shown), SCENE);
  await tab.find(/would not copy/);
  assert.ok(!(await tab.shows(/^Copied/)));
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
  await tab.find("That scene cannot be opened");
  await tab.press("Escape");
  await slideToEnd(tab, "gravity");
  assert.match(textOf(await tab.share()), /Playground/);
  assert.deepEqual(tab.errors, []);

  await context.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await assert.rejects(Tab.open(context), /needs WebGL2/);
});

test("a dropped Godot project opens as a game, is checked and shared, and its character is exported", async () => {
  const game = path.join(scratch, "game");
  fs.cpSync(project("tests/it/godot/project"), game, { recursive: true });
  fs.copyFileSync(fixture("tiles.png"), path.join(game, "tiles.png"));
  const tab = await Tab.open(await visitor());
  await tab.drop([game]);
  await tab.click("Confirm all");
  await tab.click("level_2");
  await slideToEnd(tab, "speed");
  const link = await tab.share();
  const found = JSON.parse(desktop("check", link, "--json"));
  assert.deepEqual([found.levels, found.level, found.guesses], [["level_1", "level_2"], "level_2", []]);

  for (const label of ["File", "Export to Godot...", /^A small project/, "Export..."]) await tab.click(label);
  const zip = await tab.downloaded(() => tab.press("Enter"));
  const speed = (scene) => JSON.parse(desktop("feel", scene, "--json")).player.parameters["control.speed"];
  assert.ok(speed(link) > 110);
  assert.equal(speed(zip), speed(link));
  assert.deepEqual(tab.errors, []);
});
