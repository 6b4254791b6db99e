// Puts the views together, and keeps them in step with the route.

const functionsTable = functionsView();
/**
 * In the order of VIEW.
 * @type {View[]}
 */
const views = [
  summaryView((library) => {
    navigate({ view: VIEW.functions, frame: -1 });
    functionsTable.find(library);
  }),
  functionsTable,
  treeView(
    "Top-down",
    "Callees under their callers. A grey caller is not profiled, and shows the calls it made.",
    "total",
    topDownBranches,
  ),
  treeView(
    "Bottom-up",
    "Callers under each function, sharing out its figures.",
    "self",
    bottomUpBranches,
  ),
  flameView(),
  codeView(),
  ...(report.comparison ? [comparisonView(report.comparison)] : []),
];
const tabs = views.map(({ title }, view) =>
  button({ role: "tab", id: `tab${view}` }, () => navigate({ view }), title),
);
const scopeFilter = new ScopeFilter(byId("scope"));
const keysDialog = /** @type {HTMLDialogElement} */ (byId("keys"));

/** @type {ScopeProfile | null} */
let scopeProfile = null;
/**
 * The views that have loaded it.
 * @type {Set<View>}
 */
const loadedViews = new Set();
let frameInDetails = -1;

function currentProfile() {
  if (scopeProfile?.scope !== report.scopes[route.scope]) {
    scopeProfile = new ScopeProfile(report.scopes[route.scope]);
    loadedViews.clear();
    frameInDetails = -1;
  }
  return scopeProfile;
}

function render() {
  const profile = currentProfile();
  const view = views[route.view];
  const details = byId("details");
  const focused = document.activeElement;
  views.forEach((other, index) => {
    other.element.hidden = other !== view;
    tabs[index].setAttribute("aria-selected", String(other === view));
    tabs[index].tabIndex = other === view ? 0 : -1;
  });
  scopeFilter.show();
  details.hidden = !view.hasDetails || route.frame < 0;
  if (!details.hidden && frameInDetails !== route.frame) {
    frameInDetails = route.frame;
    fill(details, detailsOf(profile, route.frame));
  }
  if (!loadedViews.has(view)) view.load(profile);
  loadedViews.add(view);
  view.show?.();
  // The keyboard must not be left on something that has just gone.
  if (focused && !focused.getClientRects().length) view.focus?.();
}

/** @param {KeyboardEvent} event */
function handlePageKey(event) {
  const { key, target } = event;
  const view = views[route.view];
  if (hasModifier(event) || keysDialog.open || target instanceof HTMLSelectElement) return;
  if (target instanceof HTMLInputElement && target.type === "search") {
    if (key === "Escape" && !target.value) view.focus?.();
    return;
  }
  if (/^[1-9]$/.test(key) && Number(key) <= views.length) {
    navigate({ view: Number(key) - 1 });
    views[route.view].focus?.();
  } else if (key === "/") {
    view.element.querySelector("input")?.select();
  } else if (key === "?") {
    keysDialog.showModal();
  } else if (key === "Backspace" && canGoBack()) {
    history.back();
  } else if (key === "Escape") {
    if (!byId("details").hidden) select({ frame: -1 });
    else if (route.view === VIEW.flame) navigate({ zoom: 0 });
  } else {
    return;
  }
  event.preventDefault();
}

/** @param {KeyboardEvent} event */
function handleTabKey(event) {
  const step = event.key === "ArrowRight" ? 1 : event.key === "ArrowLeft" ? views.length - 1 : 0;
  if (!step || hasModifier(event)) return;
  navigate({ view: (route.view + step) % views.length });
  tabs[route.view].focus();
}

function setUpFrame() {
  document.title = `${report.program} \u2013 auditprof`;
  byId("program").textContent = report.program;
  byId("generator").textContent = report.generator;
  if (report.listings.length) {
    byId("embedded").textContent = embedsSource
      ? "This file embeds source code and disassembly. Use --no-source or --no-code to leave them out."
      : "This file embeds disassembly, but no source code. Use --no-code to leave it out.";
  }
  const noticeCount = byId("notice-count");
  noticeCount.textContent = formatPlural(report.notices.length, "notice");
  noticeCount.hidden = !report.notices.length;
  noticeCount.addEventListener("click", () => {
    navigate({ view: VIEW.summary });
    byId("notices").focus();
  });
  byId("help").addEventListener("click", () => keysDialog.showModal());
  setUpTheme(byId("theme"), render);
  fill(byId("tabs"), tabs);
  views.forEach((view, index) => {
    view.element.classList.add("view");
    view.element.setAttribute("role", "tabpanel");
    view.element.setAttribute("aria-labelledby", tabs[index].id);
    byId("views").append(view.element);
  });
  byId("fallback").hidden = true;
  byId("app").hidden = false;
}

function followAddress() {
  readAddress();
  render();
}

setUpFrame();
byId("tabs").addEventListener("keydown", handleTabKey);
addEventListener("keydown", handlePageKey);
addEventListener("popstate", followAddress);
followAddress();
