// What the page shows. It lives in the address, so Back, reloading and links all work.

/**
 * @typedef {object} Route
 * @property {number} view
 * @property {number} scope
 * @property {number} frame the function in the side panel, or -1
 * @property {number} zoom a node of the flame graph
 * @property {number} listing
 * @property {number} instruction or -1 for the listing's hottest
 */

/**
 * @typedef {object} View
 * @property {string} title
 * @property {HTMLElement} element
 * @property {(profile: ScopeProfile) => void} load called before `show` when the scope is new
 * @property {() => void} [show] called whenever the route changes
 * @property {() => void} [focus]
 * @property {boolean} [hasDetails]
 */

/** @type {Route} */
const FIRST_ROUTE = { view: 0, scope: 0, frame: -1, zoom: 0, listing: 0, instruction: -1 };
const ROUTE_KEYS = /** @type {(keyof Route)[]} */ (Object.keys(FIRST_ROUTE));
const VIEW = {
  summary: 0,
  functions: 1,
  topDown: 2,
  bottomUp: 3,
  flame: 4,
  code: 5,
  comparison: 6,
};

const route = { ...FIRST_ROUTE };
let addressTimer = 0;

function readAddress() {
  clearTimeout(addressTimer);
  const fields = new URLSearchParams(location.hash.slice(1));
  /** @type {Route} */
  const limits = {
    view: views.length,
    scope: report.scopes.length,
    frame: report.frames.length,
    zoom: report.nodes.length / NODE_FIELDS,
    listing: report.listings.length,
    instruction: Infinity,
  };
  for (const key of ROUTE_KEYS) {
    const value = parseInt(fields.get(key) ?? "", 10);
    route[key] = value >= 0 && value < limits[key] ? value : FIRST_ROUTE[key];
  }
}

function routeAddress() {
  const changed = ROUTE_KEYS.filter((key) => route[key] !== FIRST_ROUTE[key]);
  return `#${changed.map((key) => `${key}=${route[key]}`).join("&")}`;
}

function saveAddress() {
  clearTimeout(addressTimer);
  history.replaceState(history.state, "", routeAddress());
}

/**
 * A step that Back undoes.
 * @param {Partial<Route>} change
 */
function navigate(change) {
  saveAddress();
  const before = routeAddress();
  Object.assign(route, change);
  if (routeAddress() !== before) history.pushState("inside", "", routeAddress());
  render();
}

/**
 * A move of the selection, which adds no step.
 * @param {Partial<Route>} change
 */
function select(change) {
  Object.assign(route, change);
  // Browsers limit how often the address may change, and a held key would pass that limit.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(saveAddress, 300);
  render();
}

/** Never leaves the report. */
function canGoBack() {
  return history.state === "inside";
}
