// Where the time went, at a glance, and what the recording could not see.

import { bullets, button, element, fill, span } from "./dom.js";
import {
  formatCount,
  formatPlural,
  formatShare,
  formatTime,
  shareBar,
  timeText,
} from "./format.js";
import { frameLabel, report } from "./report.js";
import { navigate, whenChanged } from "./route.js";
import { ScopeProfile, currentProfile } from "./scope_profile.js";
import { Sums, addToGroup, heaviestFirst, weightOf } from "./sums.js";

const RANKING_ROWS = 10;

/** @param {string} title @param {Child[]} children */
function card(title, ...children) {
  return element("section", { class: "card" }, element("h2", {}, title), ...children);
}

/** @param {string} title @param {Child} figure @param {string} remark */
function tile(title, figure, remark) {
  return element(
    "div",
    { class: "card" },
    element("h3", {}, title),
    element("strong", {}, figure),
    span("muted", remark),
  );
}

/** @param {ScopeProfile} profile */
function summaryTiles({ scope, sums, totalNs }) {
  const functions = formatPlural(scope.functions.length, "function");
  return element(
    "div",
    { class: "tiles" },
    tile("Wall time", timeText(report.wallNs), "of the whole run, as profiled"),
    tile("Calls", formatCount(sums.calls), `to ${functions}`),
    ...(report.timed
      ? [
          tile(
            "In profiled calls",
            timeText(sums.self, sums.estimated),
            `${formatShare(sums.self ?? 0, totalNs)} of ${formatTime(totalNs)} in all threads`,
          ),
          tile("Profiler's cost", timeText(scope.overheadNs), "taken out of the other times"),
        ]
      : []),
  );
}

/**
 * @template Key
 * @param {Map<Key, Sums>} groups
 * @param {"total" | "self"} time
 * @param {(key: Key) => Child} label
 * @param {(key: Key) => void} open
 */
function ranking(groups, time, label, open) {
  const rows = heaviestFirst(groups, time)
    .slice(0, RANKING_ROWS)
    .map(([key, sums]) =>
      button(
        {},
        () => open(key),
        span("clip", label(key)),
        span(
          "number",
          report.timed ? timeText(sums[time], sums.estimated) : formatCount(sums.calls),
        ),
        shareBar(weightOf(sums, time), currentProfile().whole),
      ),
    );
  return element("div", { class: "ranking" }, ...rows);
}

/** @param {ScopeProfile} profile */
function summaryRankings(profile) {
  /** @type {Map<number, Sums>} */
  const functions = new Map();
  /** @type {Map<number, Sums>} */
  const callers = new Map();
  /** @type {Map<string, Sums>} */
  const libraries = new Map();
  for (const figures of profile.functions) {
    addToGroup(functions, figures.frame, figures);
    addToGroup(libraries, report.frames[figures.frame].library, figures);
  }
  for (const [site, sums] of profile.sites) addToGroup(callers, report.sites[site].caller, sums);
  /** @param {number} frame */
  const openFrame = (frame) =>
    navigate({ view: profile.figures.has(frame) ? "functions" : "top-down", frame });
  /** @param {string} library */
  const openLibrary = (library) => navigate({ view: "functions", frame: -1, search: library });
  const measure = report.timed ? "self time" : "calls";
  return [
    card(`Functions by ${measure}`, ranking(functions, "self", frameLabel, openFrame)),
    card(
      report.timed ? "Callers by their callees' self time" : "Callers by calls made",
      ranking(callers, "self", frameLabel, openFrame),
    ),
    card(
      `Libraries by ${measure}`,
      ranking(libraries, "self", (name) => name, openLibrary),
    ),
  ];
}

/** @returns {View} */
export function summaryView() {
  const view = element("div", { class: "summary" });
  const facts = report.facts.flatMap(([name, value]) => [
    element("dt", {}, name),
    element("dd", {}, value),
  ]);
  const { comparison, notices } = report;
  const load = whenChanged((/** @type {ScopeProfile} */ profile) =>
    fill(view, [
      comparison &&
        element(
          "div",
          { class: `banner ${comparison.tone}` },
          element("strong", {}, comparison.verdict),
          " ",
          button({ class: "link" }, () => navigate({ view: "comparison" }), "See the comparison"),
        ),
      summaryTiles(profile),
      element(
        "div",
        { class: "cards" },
        ...summaryRankings(profile),
        card("This run", element("dl", { class: "pairs" }, ...facts)),
      ),
      notices.length
        ? element("div", { id: "notices", tabindex: "-1" }, card("Notices", bullets(notices)))
        : null,
    ]),
  );
  return { name: "summary", title: "Summary", element: view, show: () => load(currentProfile()) };
}
