// What the page shows. It lives in the address, so Back, reloading and links all work.

import { report } from "./report.js";

/** What another view would not understand. `from` and `to` are the time line's, in ns. */
const WITHIN_VIEW = { search: "", row: "", zoom: 0, from: 0, to: 0 };
/** A place in the code; with no listing, that of the chosen function. */
const WITHIN_CODE = { listing: -1, instruction: -1, level: 0 };
const FIRST_ROUTE = {
  view: "summary",
  scope: 0,
  /** The chosen function. */
  frame: -1,
  /** A column's title, after "-" if its figures fall. A table without that column ignores it. */
  sort: "",
  /** Which functions the table has. */
  table: "",
  /** What the flame graph's widths and colours stand for. */
  width: "",
  colour: "",
  syntax: "intel",
  opcodes: 0,
  ...WITHIN_VIEW,
  ...WITHIN_CODE,
};
/** @typedef {typeof FIRST_ROUTE} Route */

/** Browsers limit how often the address may change, and a held key would pass that limit. */
const ADDRESS_PAUSE_MS = 150;

export const route = { ...FIRST_ROUTE };
let routeChanged = () => {};
let addressTimer = 0;
let stepsTaken = 0;

function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  /** @type {Record<string, number | undefined>} */
  const limits = {
    scope: report.scopes.length,
    frame: report.frames.length,
    listing: report.listings.length,
  };
  for (const [key, first] of Object.entries(FIRST_ROUTE)) {
    const text = fields.get(key) ?? "";
    const isIndex = /^\d+$/.test(text) && Number(text) < (limits[key] ?? Infinity);
    const value = typeof first === "string" ? text || first : isIndex ? Number(text) : first;
    Object.assign(route, { [key]: value });
  }
}

function routeAddress() {
  const fields = new URLSearchParams();
  for (const key of /** @type {(keyof Route)[]} */ (Object.keys(route)))
    if (route[key] !== FIRST_ROUTE[key]) fields.set(key, String(route[key]));
  return `#${fields}`;
}

function saveAddress() {
  history.replaceState(history.state, "", routeAddress());
}

/** Saves at once, and again after a pause for whatever changed meanwhile. */
function saveAddressSoon() {
  if (addressTimer) return;
  saveAddress();
  addressTimer = setTimeout(() => {
    addressTimer = 0;
    if (routeAddress() !== (location.hash || "#")) saveAddressSoon();
  }, ADDRESS_PAUSE_MS);
}

/**
 * Also forgets what the change makes stale.
 * @param {Partial<Route>} change
 */
function changeRoute(change) {
  const next = { ...route, ...change };
  if (next.view !== route.view) Object.assign(route, WITHIN_VIEW);
  if (next.scope !== route.scope) Object.assign(route, WITHIN_CODE, { row: "", zoom: 0 });
  if (next.frame !== route.frame && next.frame >= 0) Object.assign(route, WITHIN_CODE, { row: "" });
  Object.assign(route, change);
}

/**
 * A step that Back undoes.
 * @param {Partial<Route>} change
 */
export function navigate(change) {
  saveAddress();
  const before = routeAddress();
  changeRoute(change);
  if (routeAddress() !== before) {
    history.pushState("inside", "", routeAddress());
    stepsTaken++;
  }
  routeChanged();
}

/**
 * A change that adds no step, such as a move of the selection.
 * @param {Partial<Route>} change
 */
export function select(change) {
  changeRoute(change);
  saveAddressSoon();
  routeChanged();
}

/** Never leaves the report. */
export function canGoBack() {
  return history.state === "inside";
}

/** If the first click of a double click takes a step, the second would land on something new. */
function ignoreClicksAfterStep() {
  let stepsAtFirstClick = 0;
  addEventListener(
    "click",
    (event) => {
      if (event.detail <= 1) stepsAtFirstClick = stepsTaken;
      else if (stepsTaken !== stepsAtFirstClick) event.stopPropagation();
    },
    true,
  );
}

/** @param {() => void} changed called now, and whenever the route changes */
export function followRoute(changed) {
  const followAddress = () => {
    readAddress();
    changed();
  };
  routeChanged = changed;
  addEventListener("popstate", followAddress);
  ignoreClicksAfterStep();
  followAddress();
}

/**
 * Makes a function that runs `action` only if its arguments differ from the last time's.
 * @template {unknown[]} Arguments
 * @param {(...values: Arguments) => void} action
 * @returns {(...values: Arguments) => void}
 */
export function whenChanged(action) {
  /** @type {Arguments | null} */
  let last = null;
  return (...values) => {
    if (last?.every((value, at) => value === values[at])) return;
    last = values;
    action(...values);
  };
}
