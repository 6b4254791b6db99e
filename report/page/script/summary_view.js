// Where the time went, at a glance, and what the recording could not see.

import { bytesText, figureOf } from "./columns.js";
import { bullets, button, element, fill, span } from "./dom.js";
import {
  formatCount,
  formatPlural,
  formatShare,
  formatTime,
  shareBar,
  timeText,
} from "./format.js";
import { frameLabel, hottestLineOf, report } from "./report.js";
import { navigate, route, whenChanged } from "./route.js";
import { ScopeProfile, currentProfile } from "./scope_profile.js";
import { Sums, addToGroup, heaviestFirst, weightOf } from "./sums.js";

const RANKING_ROWS = 10;
const PARKED_NAMES = 3;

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
function callTiles({ scope, sums }) {
  const { ns, overheadNs } = scope.counted;
  const functions = formatPlural(scope.functions.length, "function");
  const calls = tile("Calls", formatCount(sums.calls), `to ${functions}`);
  if (!report.timed) return [calls];
  const share = `${formatShare(sums.self ?? 0, ns)} of ${formatTime(ns)} in all threads`;
  return [
    calls,
    tile("In profiled calls", timeText(sums.self, sums.estimated), share),
    tile("Profiler's cost", timeText(overheadNs), "taken out of the other times"),
  ];
}

/** @param {ScopeProfile} profile @param {Answer} answer */
function processorTiles({ scope, sums }, { peakBytes }) {
  const { ns, overheadNs } = scope.charged;
  return [
    tile("Processor time", timeText(ns), `${formatPlural(sums.calls, "call")} counted`),
    tile("Peak memory", peakBytes ? bytesText(peakBytes) : "unknown", "of the largest process"),
    tile(
      "Profiling added",
      timeText(overheadNs),
      `${formatShare(overheadNs, ns)} of the processor time, and left out of it`,
    ),
  ];
}

/** @typedef {{ label: Child[], figure: Child, weight: number, open: () => void }} Rank */

/** @param {string} title @param {Rank[]} ranks @param {number} whole @param {string[]} remarks */
function rankingCard(title, ranks, whole, remarks = []) {
  const rows = ranks
    .sort((a, b) => b.weight - a.weight)
    .slice(0, RANKING_ROWS)
    .map(({ label, figure, weight, open }) =>
      button({}, open, span("clip", ...label), span("number", figure), shareBar(weight, whole)),
    );
  return card(
    title,
    element("div", { class: "ranking" }, ...rows),
    ...remarks.map((remark) => element("p", { class: "muted" }, remark)),
  );
}

/** @param {string} library @param {string} table */
function openLibrary(library, table) {
  navigate({ view: "functions", table, frame: -1, search: library });
}

/** @param {ScopeProfile} profile */
function callCards(profile) {
  /** @type {Map<number, Sums>} */
  const callers = new Map();
  /** @type {Map<string, Sums>} */
  const libraries = new Map();
  for (const figures of profile.functions)
    addToGroup(libraries, report.frames[figures.frame].library, figures);
  for (const [site, sums] of profile.sites) addToGroup(callers, report.sites[site].caller, sums);

  /**
   * @template Key
   * @param {string} title
   * @param {Map<Key, Sums>} groups
   * @param {(key: Key) => Child} label
   * @param {(key: Key) => void} open
   */
  function cardOf(title, groups, label, open) {
    const ranks = heaviestFirst(groups, "self")
      .slice(0, RANKING_ROWS)
      .map(([key, sums]) => ({
        label: [label(key)],
        figure: figureOf(sums, report.timed ? "self" : "calls"),
        weight: weightOf(sums, "self"),
        open: () => open(key),
      }));
    return rankingCard(title, ranks, profile.wholeOf("counted"));
  }
  const measure = report.timed ? "self time" : "calls";
  return [
    cardOf(`Functions by ${measure}`, profile.figures, frameLabel, (frame) =>
      navigate({ view: "functions", frame }),
    ),
    cardOf(
      report.timed ? "Callers by their callees' self time" : "Callers by calls made",
      callers,
      frameLabel,
      (frame) => navigate({ view: "top-down", frame }),
    ),
    cardOf(`Libraries by ${measure}`, libraries, String, (name) => openLibrary(name, "")),
  ];
}

/** @param {Child[]} label @param {number} ns @param {() => void} open @returns {Rank} */
function timeRank(label, ns, open) {
  return { label, figure: timeText(ns), weight: ns, open };
}

/**
 * Of the whole run, those that held it up; of a part that the user chose, all.
 * @param {ScopeProfile} profile
 * @param {Answer} answer
 */
function waitsCard({ functions, scope }, { delays, parked }) {
  /** @type {Wait[]} */
  const waits = route.scope
    ? functions.map(({ frame, wait, calls }) => [frame, wait ?? 0, calls])
    : delays;
  const ranks = waits
    .filter(([, ns]) => ns > 0)
    .map(([frame, ns, calls]) =>
      timeRank([frameLabel(frame), span("muted", `\u2003${formatPlural(calls, "call")}`)], ns, () =>
        navigate({ view: "functions", table: "", frame }),
      ),
    );
  const idle = (route.scope ? [] : parked)
    .slice(0, PARKED_NAMES)
    .map(([frame, ns]) => `${report.frames[frame].short} ${formatTime(ns)}`);
  const remarks = [
    ...(ranks.length ? [] : ["No wait held the run up."]),
    ...(idle.length ? [`Idle, or waiting for the rest of the run: ${idle.join(", ")}.`] : []),
  ];
  return rankingCard("Waits", ranks, scope.counted.ns, remarks);
}

/** @param {ScopeProfile} profile @param {Answer} answer */
function processorCards(profile, answer) {
  const whole = profile.scope.charged.ns;
  const busy = [...profile.processor].filter(([, ns]) => ns > 0).sort((a, b) => b[1] - a[1]);
  const functions = busy.slice(0, RANKING_ROWS).map(([frame, ns]) => {
    const where = span("muted", "\u2003", hottestLineOf(frame) ?? report.frames[frame].library);
    return timeRank([frameLabel(frame), where], ns, () =>
      navigate({ view: "functions", table: "cpu", frame }),
    );
  });
  /** @type {Map<string, number>} */
  const libraries = new Map();
  for (const [frame, ns] of busy) {
    const { library } = report.frames[frame];
    libraries.set(library, (libraries.get(library) ?? 0) + ns);
  }
  const parts = report.scopes.flatMap(({ parent, label, charged }, scope) =>
    parent === route.scope ? [timeRank([label], charged.ns, () => navigate({ scope }))] : [],
  );
  const leading = [
    rankingCard("Functions by processor time", functions, whole, answer.remarks),
    waitsCard(profile, answer),
  ];
  return [
    ...(answer.waitsLead ? leading.reverse() : leading),
    rankingCard(
      "Libraries by processor time",
      [...libraries].map(([name, ns]) =>
        timeRank([name || "(none)"], ns, () => openLibrary(name, "cpu")),
      ),
      whole,
    ),
    parts.length ? rankingCard("Processes and threads by processor time", parts, whole) : null,
  ];
}

/** @returns {View} */
export function summaryView() {
  const view = element("div", { class: "summary" });
  const facts = report.facts.flatMap(([name, value]) => [
    element("dt", {}, name),
    element("dd", {}, value),
  ]);
  const { answer, comparison, notices } = report;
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
      element(
        "div",
        { class: "tiles" },
        tile(
          "Elapsed",
          timeText(report.wallNs),
          `as profiled${report.runs > 1 ? `, summed over ${report.runs} runs` : ""}`,
        ),
        ...(answer ? processorTiles(profile, answer) : callTiles(profile)),
      ),
      element(
        "div",
        { class: "cards" },
        ...(answer ? processorCards(profile, answer) : callCards(profile)),
        card("This run", element("dl", { class: "pairs" }, ...facts)),
      ),
      notices.length
        ? element("div", { id: "notices", tabindex: "-1" }, card("Notices", bullets(notices)))
        : null,
    ]),
  );
  return { name: "summary", title: "Summary", element: view, show: () => load(currentProfile()) };
}
