// Puts the views together, and keeps them in step with the route.

import { codeView } from "./code_view.js";
import { comparisonView } from "./comparison_view.js";
import { detailsOf } from "./details.js";
import { button, byId, fill, hasModifier } from "./dom.js";
import { flameView } from "./flame_view.js";
import { formatPlural } from "./format.js";
import { functionsView } from "./functions_view.js";
import { setUpKeys } from "./keys.js";
import { embedsSource, report } from "./report.js";
import { followRoute, navigate, route, whenChanged } from "./route.js";
import { ScopeFilter } from "./scope_filter.js";
import { summaryView } from "./summary_view.js";
import { setUpTheme } from "./theme.js";
import { timelineView } from "./timeline_view.js";
import { bottomUpView, topDownView } from "./tree_view.js";

const views = [
  summaryView(),
  functionsView(),
  topDownView(),
  bottomUpView(),
  flameView(),
  codeView(),
  ...(report.comparison ? [comparisonView(report.comparison)] : []),
  ...(report.timeline.calls.length ? [timelineView(report.timeline)] : []),
];
const tabs = views.map(({ name, title }) =>
  button({ role: "tab", id: `tab-${name}` }, () => navigate({ view: name }), title),
);
const scopeFilter = new ScopeFilter(byId("scope"));
const details = byId("details");

function currentView() {
  return views.find(({ name }) => name === route.view) ?? views[0];
}

const showDetails = whenChanged((_scope, _frame) => fill(details, detailsOf(route.frame)));

function render() {
  const view = currentView();
  const focused = document.activeElement;
  views.forEach((other, index) => {
    other.element.hidden = other !== view;
    tabs[index].setAttribute("aria-selected", String(other === view));
    tabs[index].tabIndex = other === view ? 0 : -1;
  });
  scopeFilter.show();
  details.hidden = !view.hasDetails || route.frame < 0;
  if (!details.hidden) showDetails(route.scope, route.frame);
  const search = view.element.querySelector("input");
  if (search && search.value !== route.search) search.value = route.search;
  view.show();
  // The keyboard must not be left on something that has just gone.
  if (focused && !focused.getClientRects().length) view.pane?.element.focus();
}

/** @param {KeyboardEvent} event */
function handleTabKey(event) {
  const step = event.key === "ArrowRight" ? 1 : event.key === "ArrowLeft" ? views.length - 1 : 0;
  if (!step || hasModifier(event)) return;
  const next = (views.indexOf(currentView()) + step) % views.length;
  navigate({ view: views[next].name });
  tabs[next].focus();
  event.preventDefault();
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
    navigate({ view: "summary" });
    byId("notices").focus();
  });
  setUpTheme(byId("theme"), render);
  fill(byId("tabs"), tabs);
  byId("tabs").addEventListener("keydown", handleTabKey);
  views.forEach((view, index) => {
    view.element.classList.add("view");
    view.element.tabIndex = -1;
    view.element.setAttribute("role", "tabpanel");
    view.element.setAttribute("aria-labelledby", tabs[index].id);
    byId("views").append(view.element);
  });
  byId("fallback").hidden = true;
  byId("app").hidden = false;
}

setUpFrame();
setUpKeys(views, currentView);
followRoute(render);
