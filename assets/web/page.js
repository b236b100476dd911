// Loads the program, and gives it the browser's services as `wanderlabPage`. See `src/editor/platform/web/page.rs`.

const element = (id) => document.getElementById(id);
const canvas = element("lab");
const program = element("program");
// The page before anything has changed it, for exporting.
const pristine = document.documentElement.cloneNode(true);
// `zoom` is the canvas's pixels in one of the program's points, and `stretch` the page's in one of those.
const wanderlabPage = { zoom: 1, stretch: 1 };
let wasm;

function refuse(message, detail = "") {
  // The first failure is the cause of any that follow.
  if (element("progress").hidden) return;
  element("message").textContent = message;
  element("detail").textContent = detail;
  element("progress").hidden = true;
  element("cover").hidden = false;
}

// A left, a top, a width and a height in the program's points, as the page's pixels.
const inPixels = (area) => [...area].map((length) => length * wanderlabPage.zoom * wanderlabPage.stretch);

function place(target, area) {
  const [left, top, width, height] = inPixels(area).map((length) => `${length}px`);
  Object.assign(target.style, { left, top, width, height });
}

async function fetchProgram() {
  if (program.textContent) {
    const packed = await fetch(`data:application/gzip;base64,${program.textContent}`);
    return new Response(packed.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  }
  const response = await fetch(program.dataset.url);
  if (!response.ok) throw new Error(`${program.dataset.url}: ${response.status} ${response.statusText}`);
  // A host that compresses gives the packed length, so the build has written the true one.
  let received = 0;
  const count = new TransformStream({
    transform(chunk, output) {
      received += chunk.length;
      element("progress").value = received / program.dataset.bytes;
      output.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(count)).arrayBuffer();
}

// Where the screen has more pixels than a texture may, a smaller canvas is stretched over it.
function fitCanvas(textureLimit) {
  const stretch = Math.max(1, (Math.max(innerWidth, innerHeight) * devicePixelRatio) / (textureLimit - 8));
  const size = (whole) => `${whole / stretch}px`;
  Object.assign(element("holder").style, { width: size(innerWidth), height: size(innerHeight), transform: `scale(${stretch})` });
  wanderlabPage.stretch = stretch;
}

async function start() {
  const graphics = document.createElement("canvas").getContext("webgl2");
  if (!graphics) {
    return refuse("wanderlab needs WebGL2, which this browser lacks or has switched off. Switch on hardware acceleration in its settings, or use a current Chrome, Edge, Firefox or Safari.");
  }
  if (!window.WebAssembly) {
    return refuse("wanderlab needs WebAssembly, which this browser lacks or has switched off. Use a current Chrome, Edge, Firefox or Safari.");
  }
  const textureLimit = graphics.getParameter(graphics.MAX_TEXTURE_SIZE);
  graphics.getExtension("WEBGL_lose_context")?.loseContext();
  fitCanvas(textureLimit);
  addEventListener("resize", () => fitCanvas(textureLimit));

  try {
    wasm = await fetchProgram();
  } catch (error) {
    const isOnDisk = location.protocol === "file:" && !program.textContent;
    const advice = isOnDisk ? "This folder has to be on a web server. To play from a disk, use Share > Save as one HTML file there." : "Check the connection, and reload.";
    return refuse(`wanderlab could not be loaded. ${advice}`, error);
  }
  element("message").textContent = "Starting…";
  try {
    await wasm_bindgen({ module_or_path: wasm });
  } catch (error) {
    return refuse("This browser cannot run wanderlab. Use a current Chrome, Edge, Firefox or Safari.", error);
  }
  await findOtherTabs();
  const isEmbedded = Boolean(program.dataset.link) && !location.hash;
  wasm_bindgen.play(isEmbedded ? program.dataset.link : location.href, isEmbedded);
}

Object.assign(wanderlabPage, {
  ready(width, height) {
    const { clientWidth, clientHeight } = element("holder");
    const fills = (scale) => Math.abs(width * scale - clientWidth) <= 2 && Math.abs(height * scale - clientHeight) <= 2;
    // A browser that only pretends to have a dense screen, as its developer tools do, gives the canvas no more pixels.
    if (!fills(1) && !fills(devicePixelRatio)) return false;
    element("cover").hidden = !element("progress").hidden;
    if (!document.activeElement.matches(".field")) canvas.focus({ preventScroll: true });
    return true;
  },
  fail: (detail) => refuse("wanderlab has stopped. Reload the page, and it will offer back any unsaved work.", detail),
  address: () => (location.protocol.startsWith("http") && !program.textContent ? location.origin + location.pathname : (program.dataset.address ?? "")),
  setTitle: (title) => document.title === title || (document.title = title),
  nameScene: (name) => program.textContent || history.replaceState(null, "", name ? `?scene=${name}` : location.pathname),
  async exportPage(name, link) {
    const packed = await new Response(new Blob([wasm]).stream().pipeThrough(new CompressionStream("gzip"))).blob();
    const reader = new FileReader();
    reader.onload = () => {
      const page = pristine.cloneNode(true);
      const holder = page.querySelector("#program");
      holder.textContent = reader.result.split(",")[1];
      Object.assign(holder.dataset, { link, address: wanderlabPage.address() });
      wanderlabPage.download(`${name}.html`, `<!doctype html>\n${page.outerHTML}`);
    };
    reader.readAsDataURL(packed);
  },
});

canvas.addEventListener("webglcontextlost", () => wanderlabPage.fail("The browser took the graphics device away."));
// Another link pasted into the address bar differs only after the #, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());
