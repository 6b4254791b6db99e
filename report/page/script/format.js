// Figures as people read them, the same in every locale. A time that was not measured is null.

import { element, span } from "./dom.js";

const COUNT_FORMAT = new Intl.NumberFormat("en-US");
const NOT_MEASURED = "\u2013";

/** @param {number} count */
export function formatCount(count) {
  return COUNT_FORMAT.format(count);
}

/** @param {number} count @param {string} one @param {string} many */
export function formatPlural(count, one, many = `${one}s`) {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/**
 * Three significant digits.
 * @param {number | null} ns
 */
export function formatTime(ns) {
  if (ns === null) return NOT_MEASURED;
  if (ns < 999.5) return `${Math.round(ns)} ns`;
  const [scale, unit] = ns < 999.5e3 ? [1e3, "\u00b5s"] : ns < 999.5e6 ? [1e6, "ms"] : [1e9, "s"];
  const value = ns / scale;
  return `${value.toFixed(value < 9.995 ? 2 : value < 99.95 ? 1 : 0)} ${unit}`;
}

/** @param {number} bytes */
export function formatBytes(bytes) {
  const units = ["B", "kB", "MB", "GB"];
  let unit = 0;
  for (; unit < units.length - 1 && bytes >= 999.95; unit++) bytes /= 1000;
  return `${bytes.toFixed(unit ? 1 : 0)} ${units[unit]}`;
}

/** @param {number} part @param {number} whole */
export function formatShare(part, whole) {
  if (!whole) return NOT_MEASURED;
  const percent = (100 * part) / whole;
  return part > 0 && percent < 0.05 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

/**
 * The exact figure is the tooltip.
 * @param {number | null} ns
 * @param {boolean} estimated
 */
export function timeText(ns, estimated = false) {
  if (ns === null) return element("span", { class: "muted", title: "Not measured" }, NOT_MEASURED);
  const title = `${formatCount(ns)} ns${estimated ? ", estimated" : ""}`;
  return element("span", { title }, (estimated ? "~" : "") + formatTime(ns));
}

/**
 * A bar with its percentage.
 * @param {number} part
 * @param {number} whole
 */
export function shareBar(part, whole) {
  const filled = span("");
  filled.style.width = `${whole ? Math.min(100, (100 * part) / whole) : 0}%`;
  return span("share", span("bar", filled), formatShare(part, whole));
}

/** @param {string} path */
export function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}
