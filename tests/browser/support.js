// The built page on a local server, Chromium, and the desktop program to check it against.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inflateSync } from "node:zlib";

import { chromium } from "playwright-core";

function setting(name, what) {
  if (!process.env[name]) throw new Error(`set ${name} to ${what}`);
  return path.resolve(process.env[name]);
}

const site = setting("PAGE_DIR", "the folder that assets/web/build wrote");
const program = setting("PROGRAM", "the desktop program");
export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "wanderlab-"));
export const project = (name) => path.join(import.meta.dirname, "../..", name);

export function desktop(...args) {
  return execFileSync(program, args, { cwd: scratch, encoding: "utf8", maxBuffer: 1 << 28 }).trim();
}

// Pages that have the lab in a frame.
const around = {
  "/tall": '<body style="height: 9000px"><iframe src="/class/lab/" width="900" height="600"></iframe>',
  "/no-downloads":
    '<body style="margin: 0; overflow: hidden"><iframe src="/class/lab/?scene=playground" sandbox="allow-scripts allow-same-origin" width="1280" height="720" style="border: 0"></iframe>',
};

// From a folder of the host, and not its top.
const server = http.createServer((request, response) => {
  const { pathname } = new URL(request.url, "http://localhost");
  const file = { "/class/lab/": "index.html", "/class/lab/wanderlab.wasm": "wanderlab.wasm" }[pathname];
  response.writeHead(file || around[pathname] ? 200 : 404, { "content-type": file?.endsWith("wasm") ? "application/wasm" : "text/html" });
  response.end(file ? fs.readFileSync(path.join(site, file)) : around[pathname]);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
export const host = `http://127.0.0.1:${server.address().port}`;
export const address = `${host}/class/lab/`;

const onPath = process.env.PATH.split(path.delimiter).flatMap((folder) => ["chromium", "google-chrome"].map((name) => path.join(folder, name)));
export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(fs.existsSync),
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});

export async function finish() {
  await browser.close();
  server.close();
  fs.rmSync(scratch, { recursive: true });
}

export const textOf = (link) => inflateSync(Buffer.from(link.split("#scene=")[1], "base64url")).toString();

export function written(name, text) {
  fs.writeFileSync(path.join(scratch, name), text);
  return path.join(scratch, name);
}

export function linkTo(text, ...flags) {
  return desktop("share", written("test.toml", text), "--page", address, ...flags);
}

// A browser profile of its own.
export async function visitor(options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, permissions: ["clipboard-read", "clipboard-write"], ...options });
  context.setDefaultTimeout(60_000);
  return context;
}

// A label may begin with a dot in its kind's colour.
const matches = (text, wanted) => (wanted instanceof RegExp ? wanted.test(text) : text.replace("●", "") === wanted);

export class Tab {
  static async open(context, url = address) {
    const tab = Object.assign(new Tab(), { page: await context.newPage(), errors: [], requests: [] });
    tab.page.on("pageerror", (error) => tab.errors.push(error.message));
    tab.page.on("request", (request) => tab.requests.push(request.url().slice(0, 200)));
    await tab.page.goto(url);
    return tab.started();
  }

  // The frame that the lab is in.
  get lab() {
    return this.page.frames().at(-1);
  }

  // It returns as soon as the cover lifts, because the very first touch must count.
  async started() {
    await this.lab.waitForFunction(() => window.cover && (cover.hidden || progress.hidden));
    if (await this.lab.isVisible("#cover")) throw new Error(await this.lab.innerText("#cover"));
    return this;
  }

  // What is written on the canvas, each with its area.
  texts() {
    return this.lab.evaluate(() => wanderlabPage.texts());
  }

  async shows(wanted) {
    return (await this.texts()).some(({ text }) => matches(text, wanted));
  }

  // The area of a text or a pattern, once it is there and has stopped moving. The topmost counts.
  async find(wanted) {
    let texts = [];
    let before;
    for (let frame = 0; frame < 150; frame++) {
      texts = await this.texts();
      const area = texts.findLast(({ text }) => matches(text, wanted))?.area;
      if (area && `${area}` === `${before}`) return area;
      before = area;
    }
    throw new Error(`${wanted} is not among: ${texts.map(({ text }) => text).join(" | ")}`);
  }

  // A point, or the middle of a text.
  async spot(target) {
    if (Array.isArray(target)) return target;
    const [left, top, width, height] = await this.find(target);
    return [left + width / 2, top + height / 2];
  }

  // A point on the slider or the box that follows a label.
  async after(label, pixels = 40) {
    const [left, top, width, height] = await this.find(label);
    return [left + width + pixels, top + height / 2];
  }

  // Counted in frames, so that a slow machine only takes longer.
  async frames(count = 4) {
    await this.page.evaluate(async (count) => {
      while (count-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  }

  async click(target) {
    await this.page.mouse.click(...(await this.spot(target)));
    await this.frames(6);
  }

  async drag(from, to) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.frames();
    await this.page.mouse.move(...to);
    await this.frames();
    await this.page.mouse.up();
    await this.frames();
  }

  async press(keys) {
    await this.page.keyboard.press(keys);
    await this.frames(6);
  }

  async hold(key, frames = 6) {
    await this.page.keyboard.down(key);
    await this.frames(frames);
    await this.page.keyboard.up(key);
    await this.frames();
  }

  async copied(press) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await press();
    for (let tries = 0; tries < 10; tries++) {
      const text = await this.page.evaluate(() => navigator.clipboard.readText());
      if (text) return text;
      await this.frames();
    }
    return "";
  }

  // The path that it was saved at.
  async downloaded(press) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), press()]);
    const file = path.join(scratch, download.suggestedFilename());
    await download.saveAs(file);
    return file;
  }

  // `type` is touchStart, touchMove or touchEnd.
  async touch(type, ...points) {
    this.screen ??= await this.page.context().newCDPSession(this.page);
    await this.screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y]) => ({ x, y })) });
  }

  async tap(target) {
    await this.touch("touchStart", await this.spot(target));
    await this.touch("touchEnd");
    await this.frames(6);
  }

  async swipe(from, to) {
    const halfway = from.map((start, axis) => (start + to[axis]) / 2);
    for (const step of [["touchStart", from], ["touchMove", halfway], ["touchMove", to], ["touchEnd"]]) {
      await this.touch(...step);
      await this.frames();
    }
  }

  // Gives a link from the Share dialog, after making these choices in it.
  async share(choices = [], press = (target) => this.click(target)) {
    for (const choice of ["Share", ...choices]) await press(choice);
    return this.copied(() => press("Copy link"));
  }

  async drop(files) {
    const screen = await this.page.context().newCDPSession(this.page);
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await screen.send("Input.dispatchDragEvent", { type, x: 700, y: 100, data: { items: [], files, dragOperationsMask: 1 } });
    }
    await sleep(200);
    await this.frames(8);
  }

  async pick(press, files) {
    const chooser = this.page.waitForEvent("filechooser");
    // The dialog opens during the key press, so the browser must be listening for it by then.
    await this.frames(1);
    await press();
    await (await chooser).setFiles(files);
    await sleep(200);
    await this.frames(8);
  }
}
