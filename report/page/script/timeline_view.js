// The slowest calls: when each ran, on which thread, and who made it.

import { button, controlBar, element, fill, span, statusLine, tag } from "./dom.js";
import { formatCount, formatPlural, formatTime, timeText } from "./format.js";
import { Grid } from "./grid.js";
import { widthOfTexts } from "./grid_layout.js";
import { Lanes } from "./lanes.js";
import { frameLabel, report } from "./report.js";
import { navigate, route, select, whenChanged } from "./route.js";
import { currentSearch, searchField } from "./search.js";

const AXIS_TICKS = 5;
const LEAST_DRAG_PIXELS = 5;

/** @param {SlowCall} call */
function calleeOf(call) {
  return report.sites[call.site].callee;
}

/**
 * With the digits that tell apart moments within a span.
 * @param {number} ns
 * @param {number} spanNs
 */
function formatMoment(ns, spanNs) {
  const [scale, unit] = ns + spanNs < 1e9 ? [1e6, "ms"] : [1e9, "s"];
  const digits = Math.max(0, Math.min(6, 2 - Math.floor(Math.log10(spanNs / scale))));
  return `${(ns / scale).toFixed(digits)} ${unit}`;
}

/** @param {Timeline} timeline @returns {Column<SlowCall>[]} */
function slowCallColumns({ lanes, callers }) {
  /** @param {string} title @param {(call: SlowCall) => string} key @param {string[]} texts */
  const textColumn = (title, key, texts) => ({
    title,
    width: widthOfTexts([`${title} \u25be `, ...texts]),
    key,
    cell: (/** @type {SlowCall} */ call) => element("span", { title: key(call) }, key(call)),
  });
  const width = widthOfTexts(["~000.000 ms"]);
  return [
    {
      title: "Function",
      width: 200,
      pinned: true,
      cell: (call) =>
        span(
          "",
          frameLabel(calleeOf(call)),
          call.unfinished ? tag("open", "It had not returned") : null,
        ),
      key: (call) => report.frames[calleeOf(call)].name.toLowerCase(),
    },
    {
      title: "Duration",
      width,
      numeric: true,
      cell: ({ duration, estimated }) => timeText(duration, estimated),
      key: ({ duration }) => duration,
    },
    {
      title: "Start",
      help: "From the start of the run",
      width,
      numeric: true,
      cell: ({ start }) =>
        element("span", { title: `${formatCount(start)} ns` }, formatMoment(start, 1e6)),
      key: ({ start }) => start,
    },
    textColumn("State", ({ state }) => state, ["waited"]),
    textColumn("Thread", ({ lane }) => lanes[lane], lanes),
    {
      ...textColumn("Callers", (call) => callers[call.callers], []),
      width: 400,
      grows: true,
      extra: true,
    },
  ];
}

/** @param {Timeline} timeline @returns {View} */
export function timelineView(timeline) {
  const { calls } = timeline;
  const endNs = calls.reduce((end, { start, duration }) => Math.max(end, start + duration), 1);
  const lanes = new Lanes();
  const axis = element("div", { class: "axis" });
  const zoomOut = button({ class: "button" }, () => navigate({ from: 0, to: 0 }), "Reset zoom");
  const status = statusLine();
  /** @type {Grid<SlowCall>} */
  const grid = new Grid({
    label: "Slow calls",
    empty: "No slow call matches.",
    columns: slowCallColumns(timeline),
    selected: choose,
    activated: ({ start, duration }) =>
      navigate({ from: Math.max(0, start - duration), to: start + 2 * duration }),
    // As in --slowest, idle waits do not crowd out the rest.
    breakTie: (a, b) =>
      Number(a.state === "idle") - Number(b.state === "idle") || b.duration - a.duration,
  });

  /** @param {SlowCall} call */
  function choose(call) {
    select({ frame: calleeOf(call), row: String(calls.indexOf(call)) });
  }

  const load = whenChanged((/** @type {Scope} */ scope, ..._choices) => {
    const threads = new Set(scope.threads);
    const matches = currentSearch();
    /** @param {SlowCall} call */
    const textOf = (call) =>
      `${report.frames[calleeOf(call)].name} ${call.state} ${timeline.lanes[call.lane]} ${timeline.callers[call.callers]}`;
    const found = calls.filter(
      (call) => threads.has(call.thread) && (!matches || matches(textOf(call))),
    );
    [lanes.from, lanes.to] = route.to > route.from ? [route.from, route.to] : [0, endNs];
    lanes.setCalls(found, timeline.lanes);
    grid.setRows(
      grid.inOrder(
        found.filter(({ start, duration }) => start <= lanes.to && start + duration >= lanes.from),
      ),
    );
    const spanNs = lanes.to - lanes.from;
    const ticks = Array.from(
      { length: AXIS_TICKS },
      (_, at) => lanes.from + (spanNs * at) / (AXIS_TICKS - 1),
    );
    fill(
      axis,
      ticks.map((ns) => span("", formatMoment(ns, spanNs))),
    );
    status.textContent = `${formatPlural(grid.rows.length, "slow call")}. Orange ran, blue waited, grey was idle or is unknown. Drag to zoom.`;
    status.title = status.textContent;
    zoomOut.disabled = route.to <= route.from;
  });

  lanes.canvas.addEventListener("pointerdown", ({ offsetX, pointerId }) => {
    lanes.canvas.setPointerCapture(pointerId);
    lanes.marked = [offsetX, offsetX];
  });
  lanes.canvas.addEventListener("pointermove", (event) => {
    const call = lanes.callAt(event);
    lanes.canvas.title = call
      ? `${report.frames[calleeOf(call)].short}, ${formatTime(call.duration)}`
      : "";
    if (!lanes.marked) return;
    lanes.marked[1] = event.offsetX;
    lanes.draw();
  });
  lanes.canvas.addEventListener("pointerup", (event) => {
    const [left, right] = (lanes.marked ?? [0, 0]).sort((a, b) => a - b);
    const call = lanes.callAt(event);
    lanes.marked = null;
    if (right - left >= LEAST_DRAG_PIXELS)
      navigate({ from: lanes.timeAt(left), to: lanes.timeAt(right) });
    else if (call) choose(call);
    else lanes.draw();
  });

  return {
    name: "timeline",
    title: "Time line",
    element: element(
      "div",
      { class: "timeline" },
      controlBar(searchField("Search slow calls"), zoomOut, status),
      axis,
      lanes.element,
      grid.element,
    ),
    hasDetails: true,
    pane: grid,
    show() {
      load(report.scopes[route.scope], route.search, route.sort, route.from, route.to);
      if (route.row) grid.reveal(grid.rows.indexOf(calls[Number(route.row)]));
      else if (route.frame >= 0)
        grid.reveal(grid.rows.findIndex((call) => calleeOf(call) === route.frame));
      lanes.chosen = grid.current;
      if (grid.current) lanes.scrollTo(grid.current);
      lanes.draw();
    },
  };
}
