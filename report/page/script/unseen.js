// Calls that the recording may have missed, so that a missing row never reads as no calls.

import { bullets, element } from "./dom.js";
import { formatCount } from "./format.js";
import { report } from "./report.js";

const UNSEEN_SHOWN = 4;

/**
 * A list of the functions that pass, or null if there are none.
 * @param {(unseen: Unseen) => boolean} wanted
 */
export function unseenList(wanted) {
  const found = report.unseen.filter(wanted);
  const sentences = found
    .slice(0, UNSEEN_SHOWN)
    .map(({ name, object, cause }) => `${name}${object && ` in ${object}`}: ${cause}`);
  if (found.length > UNSEEN_SHOWN)
    sentences.push(`and ${formatCount(found.length - UNSEEN_SHOWN)} more like those`);
  return found.length ? element("div", { class: "banner warn unseen" }, bullets(sentences)) : null;
}
