// The figures that tables, trees and the side panel have in common.

import { element } from "./dom.js";
import { formatBytes, formatCount, formatPlural, shareBar, timeText } from "./format.js";
import { widthOfTexts } from "./grid_layout.js";
import { ranksByCpu, report } from "./report.js";
import { currentProfile } from "./scope_profile.js";
import { Figures, Sums, weightOf } from "./sums.js";

/** @param {number | null} count */
function countText(count) {
  return count === null ? null : formatCount(count);
}

/** @param {number | null} bytes */
export function bytesText(bytes) {
  if (bytes === null) return null;
  return element("span", { title: formatPlural(bytes, "byte") }, formatBytes(bytes));
}

const COUNT = { text: countText, sample: "0,000,000" };
const TIME = { text: timeText, sample: "~00.0 ms" };
export const FIGURES = {
  calls: {
    ...COUNT,
    title: "Calls",
    help: "Counted on entry",
    sample: `\u2265${formatCount(Math.max(report.calls, 1e6))}`,
  },
  self: {
    ...TIME,
    title: "Self",
    help: "Time in the function, without the profiled calls that it made",
  },
  total: { ...TIME, title: "Total", help: "Time with nested calls; recursion counts once" },
  cpu: { ...TIME, title: "CPU", help: "The part of Self that was spent on a processor" },
  wait: { ...TIME, title: "Wait", help: "The part of Self that was spent blocked or preempted" },
  bytes: {
    text: bytesText,
    sample: "000.0 MB",
    title: "Bytes",
    help: "Allocated, copied, read or written",
  },
  errors: { ...COUNT, title: "Errors", help: "Calls that failed" },
  faults: { ...COUNT, title: "Faults", help: "Page faults" },
  mean: { ...TIME, title: "Mean", help: "The mean duration of a call" },
  min: { ...TIME, title: "Min", help: "The shortest call" },
  p50: { ...TIME, title: "p50", help: "Half of the calls took at most this long" },
  p90: { ...TIME, title: "p90", help: "90% of the calls took at most this long" },
  p99: { ...TIME, title: "p99", help: "99% of the calls took at most this long" },
  max: { ...TIME, title: "Max", help: "The longest call" },
};
/** @typedef {keyof typeof FIGURES} FigureName */

export const SHARE_WIDTH = 110;
const MAIN_FIGURES = ["calls", "self", "total"];
export const wholeRun = report.scopes[0].functions.map((fields) => new Figures(fields));

/** The figures that this report has, in the order of the table of functions. */
export const RECORDED_FIGURES = /** @type {FigureName[]} */ (Object.keys(FIGURES)).filter(
  (name) =>
    (report.timed ? MAIN_FIGURES : ["calls"]).includes(name) ||
    wholeRun.some((figures) => figures[name] !== null),
);

/** @param {Sums & Partial<Record<FigureName, number | null>>} sums @param {FigureName} name @returns {Child} */
export function figureOf(sums, name) {
  if (name === "total" && sums.recursive && sums.total === 0) {
    const title = "Its time is in the total of the outer call of the same function";
    return element("span", { class: "muted", title }, "recursive");
  }
  if (name === "calls" && sums instanceof Figures && report.frames[sums.frame].undercounted) {
    const title = "Some calls may have gone uncounted";
    return element("span", { class: "warn", title }, `\u2265${formatCount(sums.calls)}`);
  }
  if (name === "calls" && !(sums instanceof Figures)) {
    // Code that was only sampled has no count.
    if (!sums.calls) return null;
    if (sums.callsEstimated) return `~${formatCount(sums.calls)}`;
  }
  return FIGURES[name].text(sums[name] ?? null, sums.estimated);
}

/**
 * A column for each of those figures that the report has.
 * @param {FigureName[]} names
 * @returns {Column<Sums & Partial<Record<FigureName, number | null>>>[]}
 */
export function figureColumns(names) {
  return names
    .filter((name) => RECORDED_FIGURES.includes(name))
    .map((name) => ({
      title: FIGURES[name].title,
      help: FIGURES[name].help,
      width: widthOfTexts([FIGURES[name].sample, "recursive"]),
      numeric: true,
      extra: !MAIN_FIGURES.includes(name),
      cell: (row) => figureOf(row, name),
      key: (row) => row[name] ?? null,
    }));
}

/**
 * @template {{ frame: number }} Row
 * @param {(row: Row) => Child} cell
 * @param {number} width
 * @returns {Column<Row>}
 */
export function functionColumn(cell, width) {
  return {
    title: "Function",
    width,
    grows: true,
    pinned: true,
    cell,
    key: (row) => report.frames[row.frame].name.toLowerCase(),
  };
}

/** @returns {Column<{ frame: number }>} */
export function libraryColumn() {
  /** @param {{ frame: number }} row */
  const key = (row) => report.frames[row.frame].library;
  return {
    title: "Library",
    width: 130,
    expendable: 2,
    key,
    cell: (row) => element("span", { class: "muted", title: key(row) }, key(row)),
  };
}

/** @param {number} part an estimate, which may pass the whole @param {number} whole */
function cappedShare(part, whole) {
  return shareBar(Math.min(part, whole), whole);
}

/**
 * The column that a table is ranked by at first.
 * @param {"total" | "self"} time
 * @param {"counted" | "tree"} source
 * @returns {Column<Sums>}
 */
export function shareColumn(time, source) {
  const help = ranksByCpu
    ? `${FIGURES[time].title} time without waits, as a share of the processor time`
    : `${FIGURES[time].title} time as a share of the run's${report.answer ? ", both without idle waits" : ""}`;
  return {
    title: ranksByCpu ? "CPU share" : "Share",
    width: SHARE_WIDTH,
    numeric: true,
    expendable: 1,
    help: report.timed ? help : "Share of all calls",
    cell: (row) =>
      report.timed && row[time] === null
        ? timeText(null)
        : cappedShare(weightOf(row, time), currentProfile().wholeOf(source)),
    key: (row) => weightOf(row, time),
  };
}

/**
 * Calls that are too short to measure all have a time of 0.
 * @param {Sums} a
 * @param {Sums} b
 */
export function mostCallsFirst(a, b) {
  return b.calls - a.calls;
}
