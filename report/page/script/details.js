// The side panel: one function's figures, histogram, callers and callees.

import { FIGURES, RECORDED_FIGURES, figureOf } from "./columns.js";
import { button, element, span } from "./dom.js";
import { formatCount, formatPlural, formatShare, formatTime, timeText } from "./format.js";
import { histogram } from "./histogram.js";
import { frameLink, siteLinks } from "./links.js";
import { codeOfFrame, openCodeOf } from "./listings.js";
import { hottestLineOf, report } from "./report.js";
import { route, select } from "./route.js";
import { currentProfile } from "./scope_profile.js";
import { Figures, Sums, addToGroup, heaviestFirst } from "./sums.js";
import { unseenList } from "./unseen.js";

const RELATIVES_AT_FIRST = 8;
const RELATIVES_AT_A_TIME = 100;

/** @param {Figures} figures */
function figuresList(figures) {
  const entries = RECORDED_FIGURES.map((name) => {
    const { title, help } = FIGURES[name];
    const value = figureOf(figures, name);
    return (
      value && element("div", {}, element("dt", { title: help }, title), element("dd", {}, value))
    );
  });
  return element("dl", { class: "figures" }, ...entries);
}

/**
 * @param {string} title
 * @param {Map<number, Sums>} groups
 * @param {(key: number) => Child} label
 */
function relatives(title, groups, label) {
  if (!groups.size) return null;
  const waiting = heaviestFirst(groups, "total");
  const list = element("div", { class: "ranking" });
  const more = button({ class: "link" }, () => add(RELATIVES_AT_A_TIME));

  /** @param {number} count */
  function add(count) {
    for (const [key, sums] of waiting.splice(0, count)) {
      list.append(
        element(
          "div",
          {},
          label(key),
          span("number", sums.calls ? `${figureOf(sums, "calls")}\u00d7` : ""),
          span("number", report.timed ? figureOf(sums, "total") : ""),
        ),
      );
    }
    more.textContent = `${formatCount(waiting.length)} more`;
    more.hidden = !waiting.length;
  }
  add(RELATIVES_AT_FIRST);
  return element("section", { "aria-label": title }, element("h3", {}, title), list, more);
}

/**
 * Sums the sites of one caller's line, as in copies of inlined code, under the heaviest of them.
 * @param {Map<number, Sums>} sites
 */
function byPlace(sites) {
  /** @type {Map<string, number>} */
  const firsts = new Map();
  /** @type {Map<number, Sums>} */
  const groups = new Map();
  for (const [site, sums] of heaviestFirst(sites, "total")) {
    const { caller, place, route: how } = report.sites[site];
    const key = `${caller} ${place} ${how}`;
    if (!firsts.has(key)) firsts.set(key, site);
    addToGroup(groups, firsts.get(key) ?? site, sums);
  }
  return groups;
}

/** What the figures cover, since a row beside them may cover one path or one run. */
function coverage() {
  const where = route.scope ? ` in ${report.scopes[route.scope].label}` : "";
  return `All calls${where}${report.runs > 1 ? `, summed over ${report.runs} runs` : ""}`;
}

/**
 * Why a function has no figures.
 * @param {number} frame
 */
function absenceOf(frame) {
  const profile = currentProfile();
  if (profile.processor.has(frame) || profile.nodesOf(frame).some(({ profiled }) => profiled))
    return "Its calls were not counted.";
  if (profile.sitesOf("caller", frame).size)
    return "Not profiled itself, so its time in the trees is only that of the calls below.";
  return route.scope ? "Not seen in this process or thread." : "Not seen in this run.";
}

/** @param {number} frame */
function uncountedRemark(frame) {
  const sums = new Sums();
  for (const node of currentProfile().nodesOf(frame)) if (node.uncounted) sums.add(node.below);
  if (!sums.calls && !sums.total) return null;
  const time = sums.total ? `took ${formatTime(sums.total)} and ` : "";
  return warning(
    "It was also entered in a way that is not counted, such as through a pointer. From there it " +
      `${time}led to ${formatPlural(sums.calls, "call")}. The trees have that; Total does not.`,
  );
}

/**
 * Its row of --cpu.
 * @param {number} frame
 */
function processorSection(frame) {
  const { processor, scope } = currentProfile();
  const ns = processor.get(frame);
  if (!ns) return null;
  const line = hottestLineOf(frame);
  return element(
    "section",
    { "aria-label": "Processor" },
    element("h3", {}, "Processor time in its own code"),
    timeText(ns),
    `, ${formatShare(ns, scope.charged.ns)} of all`,
    line && span("muted", "; most at ", line),
  );
}

/**
 * Samples and rare paths place some of a function's calls only roughly.
 * @param {Figures} figures
 */
function treeTotalRemark({ frame, total }) {
  const nodes = currentProfile()
    .nodesOf(frame)
    .filter(({ own }) => own.calls && !own.recursive);
  const inTree = nodes.reduce((ns, { below }) => ns + (below.total ?? 0), 0);
  if (!total || !inTree || Math.abs(inTree - total) < total / 5) return null;
  return warning(
    `Its rows in Top-down add up to ${formatTime(inTree)}, as some calls below it could be placed only by estimate.`,
  );
}

/** @param {string} text */
function warning(text) {
  return element("p", { class: "warn" }, text);
}

/** @param {number} index a frame @returns {Child[]} */
export function detailsOf(index) {
  const profile = currentProfile();
  const frame = report.frames[index];
  const figures = profile.figures.get(index);
  return [
    element(
      "div",
      { class: "title" },
      element(
        "div",
        {},
        element("h2", {}, frame.mangled ? frame.short : frame.name),
        element("p", { class: "muted" }, frame.library),
      ),
      codeOfFrame(index) ? button({ class: "button" }, () => openCodeOf(index), "Code") : null,
      button({ class: "button", "aria-label": "Close" }, () => select({ frame: -1 }), "\u00d7"),
    ),
    frame.mangled
      ? element(
          "details",
          {},
          element("summary", {}, "Full name"),
          element("p", {}, frame.name),
          element("p", {}, frame.mangled),
        )
      : null,
    element("p", { class: "muted coverage" }, figures ? coverage() : absenceOf(index)),
    figures ? figuresList(figures) : null,
    figures?.estimated
      ? element("p", { class: "muted" }, "Calls are exact; times marked ~ are estimated.")
      : null,
    figures?.unfinished
      ? warning(
          `${formatPlural(figures.unfinished, "call")} did not return; the mean and quantiles leave such calls out.`,
        )
      : null,
    uncountedRemark(index),
    figures ? treeTotalRemark(figures) : null,
    processorSection(index),
    figures?.latency.length
      ? element("section", {}, element("h3", {}, "Latency"), histogram(figures.latency))
      : null,
    unseenList(({ mangled }) => mangled === (frame.mangled || frame.name)),
    relatives("Callers", byPlace(profile.sitesOf("callee", index)), siteLinks),
    relatives("Callees", profile.calleesOf(index), frameLink),
  ];
}
