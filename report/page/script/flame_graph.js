// Lays out and draws the call tree on a canvas, with callers above their callees.

import { beginDrawing, drawLabel } from "./canvas.js";
import { element } from "./dom.js";
import { report } from "./report.js";
import { isDark } from "./theme.js";
import { TreeNode } from "./tree_node.js";

const FLAME_ROW_HEIGHT = 20;
const NARROWEST_BOX = 0.5;

/** @typedef {{ node: TreeNode, x: number, width: number }} Box */

export class FlameGraph {
  constructor() {
    this.canvas = element("canvas");
    this.spacer = element("div");
    this.element = element(
      "div",
      { class: "flame", tabindex: "0", role: "application", "aria-label": "Flame graph" },
      this.canvas,
      this.spacer,
    );
    /** @type {(node: TreeNode) => number} */
    this.weigh = () => 0;
    /**
     * From -1 for a box that is gone to 1 for a new one; null to colour by library.
     * @type {((node: TreeNode) => number) | null}
     */
    this.changeOf = null;
    /** @type {TreeNode | null} */
    this.zoom = null;
    /** @type {TreeNode | null} */
    this.cursor = null;
    /**
     * A flag for each frame, while searching.
     * @type {boolean[] | null}
     */
    this.matches = null;
    /**
     * By depth, then from left to right.
     * @type {Box[][]}
     */
    this.levels = [];
    this.element.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => requestAnimationFrame(() => this.layOut())).observe(this.element);
  }

  /**
   * From left to right.
   * @param {TreeNode} node
   */
  childrenOf(node) {
    const { weigh } = this;
    return node.children.filter((child) => weigh(child) > 0).sort((a, b) => weigh(b) - weigh(a));
  }

  /** Boxes too narrow to see are left out with all below them, which bounds the work. */
  layOut() {
    const { zoom, weigh } = this;
    const width = this.element.clientWidth;
    if (!zoom || !width) return;
    this.levels = [];
    for (let node = zoom.parent; node; node = node.parent)
      this.levels.push([{ node, x: 0, width }]);
    this.levels.reverse();
    const scale = width / weigh(zoom);
    for (let level = [{ node: zoom, x: 0, width }]; level.length;) {
      this.levels.push(level);
      level = level.flatMap(({ node, x }) => {
        const boxes = [];
        for (const child of this.childrenOf(node)) {
          const box = { node: child, x, width: weigh(child) * scale };
          if (box.width < NARROWEST_BOX) break;
          boxes.push(box);
          x += box.width;
        }
        return boxes;
      });
    }
    const hidden = this.levels.length * FLAME_ROW_HEIGHT - this.element.clientHeight;
    this.spacer.style.height = `${Math.max(0, hidden)}px`;
    this.draw();
  }

  draw() {
    const { clientHeight: height, scrollTop } = this.element;
    const { context, ink } = beginDrawing(this.canvas, this.element);
    const first = Math.floor(scrollTop / FLAME_ROW_HEIGHT);
    const dark = isDark();
    for (const level of this.levels.slice(first, first + height / FLAME_ROW_HEIGHT + 2)) {
      for (const box of level) this.drawBox(context, box, dark, ink);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Box} box
   * @param {boolean} dark
   * @param {string} ink
   */
  drawBox(context, { node, x, width }, dark, ink) {
    const y = node.depth * FLAME_ROW_HEIGHT;
    const inner = width > 2 ? width - 1 : width;
    context.fillStyle = this.colourOf(node, dark);
    context.fillRect(x, y, inner, FLAME_ROW_HEIGHT - 1);
    if (node === this.cursor)
      context.strokeRect(x + 1, y + 1, Math.max(0, inner - 2), FLAME_ROW_HEIGHT - 3);
    drawLabel(context, nodeName(node), x, y + FLAME_ROW_HEIGHT / 2, width, ink);
  }

  /**
   * A hue for each library, and grey for code that is not profiled; or red for more and blue for less.
   * @param {TreeNode} node
   * @param {boolean} dark
   */
  colourOf(node, dark) {
    if (this.matches?.[node.frame]) return dark ? "#8b3fb0" : "#e0a6fa";
    const change = this.matches ? undefined : this.changeOf?.(node);
    if (change !== undefined) {
      // The square root brings out the small changes, which are the usual ones.
      const depth = Math.sqrt(Math.abs(change));
      const lightness = dark ? 24 + 14 * depth : 90 - 22 * depth;
      return `hsl(${change > 0 ? 4 : 212} ${85 * depth}% ${lightness}%)`;
    }
    if (!node.profiled || this.matches) return dark ? "#333b47" : "#dde2ea";
    const hue = libraryHue(report.frames[node.frame].library) + ((node.frame * 7) % 15);
    return dark ? `hsl(${hue} 52% 31%)` : `hsl(${hue} 82% 73%)`;
  }

  /** @param {MouseEvent} event */
  nodeAt({ offsetX: x, offsetY: y }) {
    const level = this.levels[Math.floor((y + this.element.scrollTop) / FLAME_ROW_HEIGHT)];
    return level?.find((box) => x >= box.x && x < box.x + box.width)?.node;
  }

  /** @param {TreeNode} node */
  scrollTo(node) {
    const top = node.depth * FLAME_ROW_HEIGHT;
    const least = top + FLAME_ROW_HEIGHT - this.element.clientHeight;
    this.element.scrollTop = Math.min(top, Math.max(least, this.element.scrollTop));
  }
}

/** @param {TreeNode} node */
export function nodeName({ parent, frame }) {
  return parent ? report.frames[frame].short : report.sampled ? "All" : "All profiled calls";
}

const LIBRARY_HUES = [24, 200, 135, 350, 44, 170, 225, 80];
/** @type {Map<string, number>} */
const libraryHues = new Map();

/** @param {string} library */
function libraryHue(library) {
  const hue = libraryHues.get(library) ?? LIBRARY_HUES[libraryHues.size % LIBRARY_HUES.length];
  libraryHues.set(library, hue);
  return hue;
}
