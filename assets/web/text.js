// Measures and draws text in the device's own fonts. See `src/editor/platform/web/text`.

const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
const RIGHT_TO_LEFT = /^\P{L}*[\p{Script=Arabic}\p{Script=Hebrew}]/u;
// These go on the letter before them, or only say how their neighbours join.
const NO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;
// No font has this character, so it gives the picture of a missing one.
const NONCHARACTER = "\u{10FFFF}";
let onTexts = null;

// How much of each pixel the text covers. Text that would be too wide is squeezed.
function drawText(text, em, baseline, width, height) {
  Object.assign(pen.canvas, { width, height });
  Object.assign(pen, { font: `${em}px sans-serif`, textAlign: "left", direction: RIGHT_TO_LEFT.test(text) ? "rtl" : "ltr" });
  pen.fillText(text, 0, baseline, width);
  return new Uint8Array(pen.getImageData(0, 0, width, height).data.filter((_, index) => index % 4 === 3));
}

Object.assign(wanderlabPage, {
  drawText,
  widthOf(codePoint) {
    const sign = String.fromCodePoint(codePoint);
    pen.font = "100px sans-serif";
    return NO_WIDTH.test(sign) ? 0 : pen.measureText(sign).width / 100;
  },
  hasGlyph(codePoint) {
    const sign = String.fromCodePoint(codePoint);
    const [own, missing] = [sign, NONCHARACTER].map((text) => drawText(text, 16, 16, 20, 20).join());
    return own !== missing || /[\s\p{M}\p{Cf}]/u.test(sign);
  },

  // Everything that the next frame writes on the canvas, each with its place in the page's pixels.
  texts: () => new Promise((resolve) => (onTexts = resolve)),
  wantsTexts: () => Boolean(onTexts),
  listTexts(list) {
    onTexts(JSON.parse(list).map(([text, area]) => ({ text, area: inPixels(area) })));
    onTexts = null;
  },
});
