// The view's search: words that must all occur, in any letter case.

import { element } from "./dom.js";
import { report } from "./report.js";
import { route, select } from "./route.js";

/** @param {string} label */
export function searchField(label) {
  const input = element("input", {
    type: "search",
    placeholder: `${label}  ( / )`,
    "aria-label": label,
    spellcheck: "false",
  });
  input.addEventListener("input", () => select({ search: input.value }));
  return input;
}

/**
 * A test of texts, or null if nothing is searched for.
 * @returns {((text: string) => boolean) | null}
 */
export function currentSearch() {
  const words = route.search.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return null;
  return (text) => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}

/** A flag for each frame, or null if nothing is searched for. */
export function matchingFrames() {
  const matches = currentSearch();
  return (
    matches &&
    report.frames.map(({ name, mangled, library }) => matches(`${name} ${mangled} ${library}`))
  );
}
