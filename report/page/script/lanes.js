// Draws slow calls on a canvas, with a lane for each thread and time from left to right.

import { beginDrawing, drawLabel } from "./canvas.js";
import { element } from "./dom.js";
import { report } from "./report.js";
import { heaviest } from "./sums.js";
import { isDark } from "./theme.js";

const LANE_HEIGHT = 26;
const LANE_LABEL_WIDTH = 150;
/** A call within another is drawn this much lower, as long as room is left. */
const NESTING_PIXELS = 5;
const NARROWEST_CALL = 2;
/** @type {Record<string, number | undefined>} */
const STATE_HUES = { ran: 24, waited: 205 };

/** @typedef {{ call: SlowCall, x: number, y: number, width: number, height: number }} CallBox */

export class Lanes {
  canvas = element("canvas");
  spacer = element("div");
  element = element("div", { class: "lanes" }, this.canvas, this.spacer);
  /** @type {{ label: string, calls: SlowCall[] }[]} */
  lanes = [];
  /** @type {CallBox[]} */
  boxes = [];
  from = 0;
  to = 1;
  /** @type {SlowCall | undefined} */
  chosen;
  /**
   * While dragging, in pixels.
   * @type {[number, number] | null}
   */
  marked = null;

  constructor() {
    this.element.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => requestAnimationFrame(() => this.draw())).observe(this.element);
  }

  /** @param {SlowCall[]} calls @param {string[]} labels of their lanes */
  setCalls(calls, labels) {
    const lanes = labels.map((label) => ({ label, calls: /** @type {SlowCall[]} */ ([]) }));
    for (const call of [...calls].sort((a, b) => a.start - b.start || b.duration - a.duration))
      lanes[call.lane].calls.push(call);
    const { compare } = new Intl.Collator("en", { numeric: true });
    this.lanes = lanes
      .filter(({ calls }) => calls.length)
      .sort((a, b) => compare(a.label, b.label));
    this.element.style.height = `${this.lanes.length * LANE_HEIGHT}px`;
  }

  get pixelsPerNs() {
    return (this.element.clientWidth - LANE_LABEL_WIDTH) / (this.to - this.from);
  }

  /** @param {number} x */
  timeAt(x) {
    return Math.round(this.from + Math.max(0, x - LANE_LABEL_WIDTH) / this.pixelsPerNs);
  }

  /** @param {SlowCall[]} calls by their start @param {number} top @returns {CallBox[]} */
  layOut(calls, top) {
    const scale = this.pixelsPerNs;
    /** @type {number[]} */
    const openEnds = [];
    return calls.flatMap((call) => {
      const end = call.start + call.duration;
      while (openEnds[openEnds.length - 1] <= call.start) openEnds.pop();
      const drop = Math.min(openEnds.length, 3) * NESTING_PIXELS;
      openEnds.push(end);
      if (end < this.from || call.start > this.to) return [];
      const start = Math.max(call.start, this.from);
      const x = LANE_LABEL_WIDTH + (start - this.from) * scale;
      const width = Math.max(NARROWEST_CALL, (Math.min(end, this.to) - start) * scale);
      return [{ call, x, y: top + 1 + drop, width, height: LANE_HEIGHT - 2 - drop }];
    });
  }

  draw() {
    const { clientHeight: height, scrollTop } = this.element;
    this.spacer.style.height = `${Math.max(0, this.lanes.length * LANE_HEIGHT - height)}px`;
    const { context, ink } = beginDrawing(this.canvas, this.element);
    const first = Math.floor(scrollTop / LANE_HEIGHT);
    const inView = this.lanes.slice(first, first + height / LANE_HEIGHT + 2);
    this.boxes = inView.flatMap(({ label, calls }, index) => {
      const top = (first + index) * LANE_HEIGHT;
      context.fillStyle = "#8882";
      context.fillRect(LANE_LABEL_WIDTH, top + LANE_HEIGHT / 2, this.element.clientWidth, 1);
      drawLabel(context, label, 0, top + LANE_HEIGHT / 2, LANE_LABEL_WIDTH, ink);
      return this.layOut(calls, top);
    });
    this.boxes.forEach(({ call, x, y, width, height: tall }, index) => {
      const hue = STATE_HUES[call.state];
      context.fillStyle = `hsl(${hue ?? 0} ${hue ? 70 : 0}% ${isDark() ? 33 : 76}%)`;
      context.fillRect(x, y, width > 3 ? width - 1 : width, tall - 1);
      // A call within it would cover the rest of its name.
      const next = this.boxes[index + 1];
      const room = next?.call.lane === call.lane ? Math.min(width, next.x - x) : width;
      drawLabel(
        context,
        report.frames[report.sites[call.site].callee].short,
        x,
        y + tall / 2,
        room,
        ink,
      );
    });
    const chosen = this.boxes.find(({ call }) => call === this.chosen);
    if (chosen) context.strokeRect(chosen.x, chosen.y, chosen.width, chosen.height);
    context.fillStyle = "#8884";
    if (this.marked)
      context.fillRect(this.marked[0], scrollTop, this.marked[1] - this.marked[0], height);
  }

  /**
   * The innermost; a thin one need not be hit exactly.
   * @param {MouseEvent} event
   */
  callAt({ offsetX: x, offsetY }) {
    const y = offsetY + this.element.scrollTop;
    const near = this.boxes.filter(
      (box) =>
        x >= box.x - 2 && x <= box.x + box.width + 2 && y >= box.y && y <= box.y + box.height,
    );
    return heaviest(near, ({ call }) => -call.duration)?.call;
  }

  /** @param {SlowCall} call */
  scrollTo(call) {
    const top = this.lanes.findIndex(({ calls }) => calls[0].lane === call.lane) * LANE_HEIGHT;
    const least = top + LANE_HEIGHT - this.element.clientHeight;
    this.element.scrollTop = Math.min(top, Math.max(least, this.element.scrollTop));
  }
}
