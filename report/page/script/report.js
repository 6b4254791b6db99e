// The embedded data, which types.d.ts describes.

import { byId, element } from "./dom.js";
import { fileName } from "./format.js";

/** @type {ProfileReport} */
export const report = JSON.parse(byId("data").textContent ?? "");
export const embedsSource = report.files.length > 0;
export const ranksByCpu = report.answer !== null && !report.answer.waitsLead;

const onlyParked = new Set(report.answer?.parked.map(([frame]) => frame));
for (const [frame] of report.answer?.delays ?? []) onlyParked.delete(frame);

/**
 * Whether a function's waits are left out of the ranking, so that a parked thread never leads.
 * @param {number} frame
 */
export function waitsAreUnranked(frame) {
  return ranksByCpu || onlyParked.has(frame);
}

const LONGEST_FULL_NAME = 48;

const hottestLines = new Map(report.answer?.hottestLines);

/**
 * The line where samples found a function most, in the whole run; null if there is none.
 * @param {number} frame
 */
export function hottestLineOf(frame) {
  const place = hottestLines.get(frame);
  return place ? element("span", { title: place }, fileName(place)) : null;
}

/**
 * Long C++ names lose their parameters; the tooltip has them.
 * @param {number} index
 */
export function frameLabel(index) {
  const { name, short } = report.frames[index];
  return element("span", { title: name }, name.length > LONGEST_FULL_NAME ? short : name);
}
