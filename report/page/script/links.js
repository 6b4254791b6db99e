// Buttons that lead to a function, or to the place of a call.

import { button, element, span } from "./dom.js";
import { fileName } from "./format.js";
import { codeOfSite, openSite } from "./listings.js";
import { frameLabel, report } from "./report.js";
import { navigate, route } from "./route.js";
import { matchingFrames } from "./search.js";

/** @param {number} frame */
export function frameLink(frame) {
  const open = () => {
    // A search that hides the function would hide its row.
    const hidden = matchingFrames()?.[frame] === false;
    navigate({ frame, search: hidden ? "" : route.search });
  };
  return button({ class: "link clip" }, open, frameLabel(frame));
}

/**
 * The caller, and the place of the call, which leads to its code if the page has that.
 * @param {number} index
 */
export function siteLinks(index) {
  const { caller, place, route: how } = report.sites[index];
  const text = [fileName(place), how].filter(Boolean).join(", ");
  const where = codeOfSite.has(index)
    ? button({ class: "link muted clip", title: place }, () => openSite(index), `${text} \u203a`)
    : element("span", { class: "muted clip", title: place }, text);
  return span("site", frameLink(caller), where);
}
