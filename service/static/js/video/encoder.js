// A worker that turns pictures into JPEGs. The page's own thread would do so only when it is idle.

const canvas = new OffscreenCanvas(1, 1);
const context = canvas.getContext("2d", { alpha: false });

onmessage = async ({ data: { bitmap, time, size, quality } }) => {
  if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
  context.drawImage(bitmap, 0, 0, ...size);
  bitmap.close();
  postMessage({ time, jpeg: await canvas.convertToBlob({ type: "image/jpeg", quality }).catch(() => null) });
};
