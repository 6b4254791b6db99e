// What the flame graph and the time line share.

const NARROWEST_LABEL = 28;

/**
 * Clears a canvas and fits it to the part of `scroller` that is in view.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} scroller
 */
export function beginDrawing(canvas, scroller) {
  const height = scroller.clientHeight;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const { color, fontFamily } = getComputedStyle(scroller);
  canvas.width = scroller.clientWidth * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  canvas.style.width = `${scroller.clientWidth}px`;
  canvas.style.height = `${height}px`;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(0, -scroller.scrollTop);
  context.font = `12px ${fontFamily}`;
  context.textBaseline = "middle";
  context.strokeStyle = color;
  context.lineWidth = 2;
  return { context, ink: color };
}

/**
 * As much of a name as fits a box.
 * @param {CanvasRenderingContext2D} context
 * @param {string} name
 * @param {number} x
 * @param {number} middle
 * @param {number} width
 * @param {string} ink
 */
export function drawLabel(context, name, x, middle, width, ink) {
  if (width < NARROWEST_LABEL) return;
  let length = Math.min(name.length, Math.floor(width / 4));
  const label = () => (length < name.length ? `${name.slice(0, length)}\u2026` : name);
  while (length > 0 && context.measureText(label()).width > width - 9) length--;
  context.fillStyle = ink;
  if (length) context.fillText(label(), x + 5, middle);
}
