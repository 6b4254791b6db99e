// The embedded data, which types.d.ts describes.

import { byId, element } from "./dom.js";

/** @type {ProfileReport} */
export const report = JSON.parse(byId("data").textContent ?? "");
export const embedsSource = report.files.length > 0;

const LONGEST_FULL_NAME = 48;

/**
 * Long C++ names lose their parameters; the tooltip has them.
 * @param {number} index
 */
export function frameLabel(index) {
  const { name, short } = report.frames[index];
  return element("span", { title: name }, name.length > LONGEST_FULL_NAME ? short : name);
}
