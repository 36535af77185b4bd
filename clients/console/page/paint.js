/** @param {string} base64 */
function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return createImageBitmap(new Blob([bytes]));
}

/**
 * Draws a frame's patches over what the canvas has, all at once.
 * @param {HTMLCanvasElement} canvas
 * @param {Frame} frame
 */
export async function paint(canvas, { width, height, patches = [] }) {
  const decoded = await Promise.all(
    patches.map(async ({ x = 0, y = 0, data }) => ({ x, y, bitmap: await decode(data) })),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  for (const { x, y, bitmap } of decoded) {
    canvas.getContext("2d")?.drawImage(bitmap, x, y);
    bitmap.close();
  }
}
