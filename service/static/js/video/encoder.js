// A worker that turns pictures into JPEGs. The page's own thread would do so only when it is idle.

const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false });
// One at a time, so that a frame is never overtaken by a later one.
let turn = Promise.resolve();

addEventListener("message", ({ data }) => {
  turn = turn.then(async () => postMessage({ time: data.time, jpeg: await encode(data).catch(() => null) }));
});

/** @param {{image: ImageBitmap | VideoFrame, width: number, height: number, quality: number}} picture */
async function encode({ image, width, height, quality }) {
  if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
  context?.drawImage(image, 0, 0, width, height);
  image.close();
  return canvas.convertToBlob({ type: "image/jpeg", quality });
}
