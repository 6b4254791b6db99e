// A function's call durations, on a logarithmic time axis.

import { element, span } from "./dom.js";
import { formatPlural, formatTime } from "./format.js";

const MOST_BARS = 36;
/** A narrower bar could fall between two of the recording's buckets, and show a false gap. */
const LEAST_BAR_RATIO = 1.13;

/**
 * Each bar's least duration, and one more to end the last.
 * @param {number} least
 * @param {number} most
 */
function barEdges(least, most) {
  const ratio = Math.max(LEAST_BAR_RATIO, ((most + 1) / Math.max(1, least)) ** (1 / MOST_BARS));
  const edges = [least];
  for (let edge = least; edge <= most; edges.push(edge))
    edge = Math.max(edge + 1, Math.ceil(edge * ratio));
  return edges;
}

/** @param {number[]} latency see Figures */
export function histogram(latency) {
  const edges = barEdges(latency[0], latency[latency.length - 2]);
  const counts = edges.slice(1).fill(0);
  for (let at = 0, bar = 0; at < latency.length; at += 2) {
    while (latency[at] >= edges[bar + 1]) bar++;
    counts[bar] += latency[at + 1];
  }
  const tallest = Math.max(...counts);
  const bars = counts.map((calls, bar) => {
    const column = span("");
    // One stall among millions of calls must still show.
    column.style.height = calls ? `max(2px, ${(100 * calls) / tallest}%)` : "0";
    const range = `${formatTime(edges[bar])} to ${formatTime(edges[bar + 1])}`;
    return element("div", { title: `${formatPlural(calls, "call")}: ${range}` }, column);
  });
  const ticks = [0, counts.length / 2, counts.length].map((at) =>
    span("", formatTime((edges[Math.floor(at)] + edges[Math.ceil(at)]) / 2)),
  );
  const label = `Durations from ${ticks[0].textContent} to ${ticks[2].textContent}`;
  return element(
    "div",
    {},
    element("div", { class: "histogram", role: "img", "aria-label": label }, ...bars),
    element("div", { class: "axis" }, ...ticks),
  );
}
