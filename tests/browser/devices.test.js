// The page on touch screens, and in other alphabets.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";

import { Tab, address, browser, finish, linkTo, textOf, visitor } from "./support.js";

const SAFARI = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0";
const DEVICES = {
  "an iPad": { viewport: { width: 1024, height: 700 }, userAgent: `Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) ${SAFARI} Safari/605.1.15` },
  "a phone": { viewport: { width: 390, height: 664 }, isMobile: true, userAgent: `Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) ${SAFARI} Mobile/15E148 Safari/604.1` },
  "a touch laptop": { viewport: { width: 1280, height: 720 }, hasMouse: true },
};

const SCENE = `title = "Test"
about = "Jump with {key.jump}."
arena.size = [960, 640]
kind.player = { gravity = 900, control = { scheme = "platformer", speed = 150 }, dash = {}, wall_jump = {} }
panel.slider = { sets = "kind.player.control.speed" }
spawn = [{ kind = "player", at = [300, 8] }]
`;

const LESSON = `title = "抛体运动"
kind."小球" = { gravity = 100 }
spawn = [{ kind = "小球", at = [100, 400] }]
view = { paused = true, label = [{ at = [600, 500], text = "落下の速さ Падение Πτώση Rơi tự do" }, { at = [600, 300], text = "السقوط الحر" }, { at = [600, 200], text = "मुक्त पतन การตกอิสระ" }] }

[[lesson.step]]
ask = "一秒后小球的速度是多少？ 1초 후에 공의 속도는 얼마입니까?"
seconds = 1
measure = "body.0.speed"
unit = "像素/秒"
`;

afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
after(finish);

// It notes the event that was under way at each thing which Safari allows only during a gesture.
async function openOn({ hasMouse, ...device }, url) {
  const context = await visitor({ hasTouch: true, ...device });
  await context.addInitScript((hasMouse) => {
    window.during = {};
    const watch = (owner, method) => {
      const real = owner[method];
      owner[method] = function (...args) {
        during[`${method} ${this.id ?? ""}`.trim()] = window.event?.isTrusted && window.event.type;
        return real.apply(this, args);
      };
    };
    watch(HTMLElement.prototype, "focus");
    watch(HTMLElement.prototype, "click");
    watch(Clipboard.prototype, "write");
    // A laptop's main pointer is its mouse, so the page learns of the screen from the first touch.
    const real = matchMedia;
    if (hasMouse) window.matchMedia = (query) => (query.includes("coarse") ? { matches: false } : real(query));
  }, hasMouse);
  return Tab.open(context, url);
}

const during = (tab, what) => tab.page.evaluate((what) => during[what], what);
const focusedBox = (tab) => tab.page.evaluate(() => [document.activeElement.id, document.activeElement.value?.slice(line.selectionStart, line.selectionEnd)]);

for (const [name, device] of Object.entries(DEVICES)) {
  test(`on ${name}, a tap types a number, a swipe from a slider scrolls, and the stick and the keys steer`, async () => {
    const tab = await openOn(device, linkTo(SCENE));
    const tap = (target) => tab.tap(target);
    await tap("150");
    assert.deepEqual(await focusedBox(tab), ["line", "150"]);
    assert.equal(await during(tab, "focus line"), "pointerup");
    // A screen's keyboard sends text, and no keys.
    await tab.page.keyboard.insertText("2,5 tiles/s");
    await tab.find("= 80 px/s");
    await tab.press("Enter");
    await tab.find("80");

    const { x, y, width } = await tab.page.locator("#stick").boundingBox();
    await tab.swipe([x + width / 2, y + width / 2], [x + width, y + width / 2]);
    await tab.find("Jump with the jump button.");
    await tab.hold("a");
    await tab.find("Jump with Space.");

    await tap("Kinds");
    let [, top] = await tab.find(/^(Spawn|Control)$/);
    if (device.isMobile) await tab.swipe([200, top + 10], [200, top - 130]);
    const from = await tab.after("jump height", 50);
    await tab.swipe(from, [from[0] + 5, from[1] - 60]);
    const [, y2] = await tab.after("acceleration");
    assert.ok(y2 < from[1], `the next row has risen from below ${from[1]} to ${y2}`);

    const text = textOf(await tab.share([/^The whole run/], tap));
    assert.equal(await during(tab, "write"), "pointerup");
    await tab.find(/^Copied a link/);
    assert.deepEqual(text.match(/^set = .*\nto = .*/gm), ['set = "kind.player.control.speed"\nto = 80']);
    assert.match(text, /stick = \[1, 0\][^]*hold = \["left"\]/);
    assert.deepEqual(tab.errors, []);
  });
}

test("the very first touch counts", async () => {
  const tab = await openOn(DEVICES["an iPad"], linkTo(SCENE));
  // It is made in the page, because a touch from outside would come some frames late.
  await tab.page.addInitScript(([clientX, clientY]) => {
    const touch = (type) => lab.dispatchEvent(new PointerEvent(type, { pointerType: "touch", isPrimary: true, clientX, clientY }));
    const onLifted = new MutationObserver(() => ["pointerdown", "pointerup"].forEach(touch));
    addEventListener("DOMContentLoaded", () => onLifted.observe(cover, { attributes: true }));
  }, await tab.spot("Share"));
  await tab.page.reload();
  await tab.started();
  await tab.find("Copy link");
});

test("the file dialog opens during the tap or the chord, and only once", async () => {
  const tab = await openOn(DEVICES["an iPad"], linkTo(SCENE));
  let count = 0;
  tab.page.on("filechooser", () => count++);
  await tab.tap("File");
  await tab.tap(/^Open a scene/);
  assert.equal(await during(tab, "click picker"), "pointerup");
  await tab.press("Control+o");
  assert.deepEqual([await during(tab, "click picker"), count], ["keydown", 2]);
});

test("on a phone, either way up, nothing covers the game", async () => {
  for (const viewport of [{ width: 390, height: 664 }, { width: 844, height: 340 }]) {
    const tab = await openOn({ ...DEVICES["a phone"], viewport }, `${address}?scene=platformer`);
    const hint = await tab.find("Run with the stick\nJump with the jump button");
    const [score, timeline] = [await tab.find("score 0"), await tab.find(/ s, tick /)];
    const [stick, jump] = await Promise.all(["#stick", "#jump"].map((id) => tab.page.locator(id).boundingBox()));
    // The hint is on the ground, where the player starts.
    const isClear = (box) => box.y > hint[1] + hint[3] || box.x + box.width < hint[0] || box.x > hint[0] + hint[2];
    assert.ok(isClear(stick) && isClear(jump) && stick.y + stick.height < timeline[1] && score[1] + score[3] < hint[1]);
    await tab.page.close();
  }
});

test("a lesson in Chinese and Korean has every glyph, takes a typed title, and works offline", async () => {
  const maker = await Tab.open(await visitor(), linkTo(LESSON));
  await maker.click("Level");
  await maker.click(await maker.after("title", 120));
  await maker.press("Control+a");
  const keyboard = await maker.page.context().newCDPSession(maker.page);
  await keyboard.send("Input.imeSetComposition", { text: "포무", selectionStart: 2, selectionEnd: 2 });
  await keyboard.send("Input.insertText", { text: "포물선" });
  await maker.press("Enter");
  await maker.click("Share");
  const file = await maker.downloaded(() => maker.click("Save as one HTML file"));
  assert.deepEqual(maker.requests.filter((url) => url.startsWith("http")).length, 2, "the page and the program, and no font");
  await maker.page.close();

  const context = await visitor({ offline: true });
  await context.addInitScript(() => {
    window.drawn = "";
    const real = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, x, baseline, width) {
      // Narrower ones only check for a glyph.
      if (width > 20) drawn += text;
      return real.call(this, text, x, baseline, width);
    };
  });
  const tab = await Tab.open(context, pathToFileURL(file).href);
  await tab.find("포물선");
  await tab.click(await tab.after("I predict"));
  await tab.page.keyboard.insertText("１００");
  await tab.find("Read as 100 像素/秒.");
  await tab.press("Enter");
  await tab.find("You were right");

  const onScreen = (await tab.texts()).map(({ text }) => text).join("");
  const signs = [...new Set(onScreen.match(/[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Arabic}\p{sc=Devanagari}\p{sc=Thai}]/gu))];
  const missing = await tab.page.evaluate((signs) => signs.filter((sign) => !drawn.includes(sign) || !wanderlabPage.hasGlyph(sign.codePointAt(0))), signs);
  assert.deepEqual([signs.length > 50, missing, await tab.shows(/^Warnings/), tab.errors], [true, [], false, []]);

  // Boxes would look the same for any two questions of one length.
  const pictures = [];
  for (const ask of ["小球速度", "공의속도"]) {
    const other = await Tab.open(await visitor(), linkTo(LESSON.replace(/ask = .*/, `ask = "${ask}"`)));
    const [x, y] = await other.find(ask);
    pictures.push(await other.page.screenshot({ clip: { x, y, width: 50, height: 16 } }));
    await other.page.close();
  }
  assert.ok(!pictures[0].equals(pictures[1]));
});

test("a character that the device has no font for gets a warning", async () => {
  const tab = await Tab.open(await visitor(), linkTo(SCENE.replace("Test", "\u{10FFFD}")));
  await tab.find(/no font .*U\+10FFFD/);
});
