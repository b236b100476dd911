// A tick in the browser beside a tick of the desktop program on one thread. They take turns, and each keeps its best.

import fs from "node:fs";

import { address, desktop, finish, project, visitor } from "./support.js";

const page = await (await visitor()).newPage();
// The lab itself is kept from starting, since drawing it would take the processor.
await page.route(address, async (route) => {
  const body = (await (await route.fetch()).text()).replace(/^start\(\).*$/m, "");
  await route.fulfill({ body, contentType: "text/html" });
});
await page.goto(address);
await page.evaluate(async () => void (await wasm_bindgen({ module_or_path: await fetchProgram() })));

for (const [file, ticks] of [["assets/scenes/playground.toml", 20_000], ["tests/peers/scenes/gas-10k.toml", 600], ["tests/peers/scenes/pile-10k.toml", 300]]) {
  const text = fs.readFileSync(project(file), "utf8");
  const sides = {
    desktop: (ticks) => JSON.parse(desktop("run", project(file), "--threads", "1", "--ticks", `${ticks}`, "--json")).hash,
    browser: (ticks) => page.evaluate(([text, ticks]) => wasm_bindgen.simulate(text, ticks), [text, ticks]),
  };
  const [best, hashes] = [{}, new Set()];
  for (let round = 0; round < 3; round++) {
    for (const [side, run] of Object.entries(sides)) {
      for (const length of [0, ticks]) {
        const began = performance.now();
        const hash = await run(length);
        best[side + length] = Math.min(best[side + length] ?? Infinity, performance.now() - began);
        if (length) hashes.add(hash);
      }
    }
  }
  const [here, there] = Object.keys(sides).map((side) => (best[side + ticks] - best[side + 0]) / ticks);
  console.log(`${file}: desktop ${here.toFixed(3)} ms, browser ${there.toFixed(3)} ms, ${(there / here).toFixed(2)} times, ${hashes.size === 1 ? "same hash" : "DIFFERENT HASHES"}`);
}
await finish();
