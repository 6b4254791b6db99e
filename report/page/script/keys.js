// The keys that work wherever the focus is. A list or the search field keeps only those it needs.

import { byId, hasModifier } from "./dom.js";
import { canGoBack, navigate, route, select } from "./route.js";

const ROW_KEYS = ["ArrowUp", "ArrowDown", "PageUp", "PageDown"];
const LIST_KEYS = [...ROW_KEYS, "Home", "End", " "];

const keysDialog = /** @type {HTMLDialogElement} */ (byId("keys"));

/** @param {string} key @param {View} view */
function pressedInSearch(key, { pane }) {
  if (key === "Escape" && route.search) {
    select({ search: "" });
  } else if (key === "Enter") {
    pane?.enter();
  } else if (key === "Escape" || ROW_KEYS.includes(key)) {
    pane?.element.focus();
    pane?.pressed(key);
  } else {
    return false;
  }
  return true;
}

/** @param {string} key @param {View[]} views @param {View} view */
function pressedOnPage(key, views, view) {
  const numbered = /^[1-9]$/.test(key) ? views[Number(key) - 1] : undefined;
  if (numbered) {
    navigate({ view: numbered.name });
    (numbered.pane ?? numbered).element.focus();
  } else if (key === "/") {
    const field = view.element.querySelector("input");
    field?.focus();
    field?.select();
  } else if (key === "?") {
    keysDialog.showModal();
  } else if (key === "Backspace" && canGoBack()) {
    history.back();
  } else if (key === "Escape") {
    if (view.hasDetails && route.frame >= 0) select({ frame: -1 });
    else navigate({ zoom: 0, from: 0, to: 0 });
    view.pane?.element.focus();
  } else {
    return false;
  }
  return true;
}

/** @param {View[]} views @param {() => View} currentView */
export function setUpKeys(views, currentView) {
  let choosingByKey = false;

  /** @param {KeyboardEvent} event */
  function pressed({ key, target }) {
    const view = currentView();
    if (target instanceof HTMLInputElement && target.type === "search")
      return pressedInSearch(key, view);
    choosingByKey = target instanceof HTMLSelectElement && LIST_KEYS.includes(key);
    if (
      choosingByKey ||
      (key === "Enter" && target instanceof Element && target.matches("button, summary"))
    )
      return false;
    if (pressedOnPage(key, views, view)) return true;
    if (!view.pane?.pressed(key)) return false;
    currentView().pane?.element.focus();
    return true;
  }

  addEventListener("keydown", (event) => {
    if (!event.defaultPrevented && !hasModifier(event) && !keysDialog.open && pressed(event))
      event.preventDefault();
  });
  // After a choice by mouse, the arrow keys are meant for the rows again.
  addEventListener("pointerdown", () => (choosingByKey = false));
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && !choosingByKey) currentView().pane?.element.focus();
  });
  byId("help").addEventListener("click", () => keysDialog.showModal());
}
