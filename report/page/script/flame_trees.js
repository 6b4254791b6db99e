// What the flame graph can measure, in this run alone or against the baseline.

import { wholeRun } from "./columns.js";
import { callSource, jointSource, processorSource } from "./flame_sources.js";
import { formatBytes, formatPlural, formatShare, formatTime } from "./format.js";
import { ranksByCpu, report } from "./report.js";
import { ScopeProfile } from "./scope_profile.js";
import { TreeNode } from "./tree_node.js";

/** @typedef {import("./flame_sources.js").Amounts} Amounts */
/** @typedef {import("./flame_sources.js").FlameSource} FlameSource */

/**
 * @typedef {object} Measure
 * @property {string} name
 * @property {(amounts: Amounts, node: TreeNode) => number} own a node's own part
 * @property {(amount: number) => string} format
 * @property {(profile: ScopeProfile) => FlameSource} source
 * @property {number[] | null} difference
 * @property {(profile: ScopeProfile) => number} [wholeNs] set for a time
 */

/**
 * @typedef {object} FlameTree
 * @property {TreeNode[]} nodes
 * @property {(node: TreeNode) => number} weigh
 * @property {((node: TreeNode) => number) | null} changeOf
 * @property {(nodes: TreeNode[]) => string} describe the sum of some, none of which is below another
 * @property {string} legend
 */

/**
 * Those that this report has; the first is what the page ranks by.
 * @returns {Measure[]}
 */
export function flameMeasures() {
  const { counted, stacks, charged } = report.differences;
  /** @type {Measure} */
  const time = {
    name: "time",
    own: (amounts) => amounts.time,
    format: formatTime,
    source: callSource,
    difference: stacks ?? counted,
    wholeNs: ({ scope }) => scope.tree.ns,
  };
  /** @type {Measure} */
  const processor = {
    ...time,
    name: "processor time",
    source: processorSource,
    difference: charged,
    wholeNs: ({ scope }) => scope.charged.ns,
  };
  /** @type {Measure} */
  const awake = {
    ...time,
    name: "time, less idle waits",
    own: (amounts, { own }) => Math.max(0, amounts.time - own.unranked),
    difference: null,
    wholeNs: (profile) => profile.wholeOf("tree"),
  };
  const times = report.timed ? [time] : [];
  if (ranksByCpu) times.unshift(processor);
  else if (report.answer) times.push(processor);
  if (!ranksByCpu && report.answer?.parked.length) times.unshift(awake);

  // Counts are compared without the samples, whose luck would move calls from caller to caller.
  const exact = { source: callSource, difference: counted };
  /** @type {Measure} */
  const calls = {
    ...exact,
    name: "calls",
    own: (amounts) => amounts.calls,
    format: (count) => formatPlural(Math.round(count), "call"),
  };
  const moves = new Set(wholeRun.map(({ frame, bytes }) => bytes && report.frames[frame].bytesAre));
  /** @type {Measure[]} */
  const sizes = ["allocated", "copied", "read", "written"]
    .filter((move) => moves.has(move))
    .map((move) => ({
      ...exact,
      name: `bytes ${move}`,
      own: ({ bytes }, { frame }) => (report.frames[frame]?.bytesAre === move ? bytes : 0),
      format: formatBytes,
    }));
  if (sizes.length > 1) sizes.push({ ...sizes[0], name: "all bytes", own: ({ bytes }) => bytes });
  return [...times, calls, ...sizes];
}

/**
 * The one that shows best why the gate failed, if it did.
 * @param {Measure[]} measures
 */
export function firstMeasure(measures) {
  const { bytesFailed, callsFailed } = report.comparison ?? {};
  const telling = bytesFailed ? "bytes allocated" : callsFailed ? "calls" : "";
  const compared = measures.filter(({ difference }) => difference);
  return compared.find(({ name }) => name === telling) ?? compared[0] ?? measures[0];
}

/**
 * Gives each node's own part with its descendants'.
 * @param {TreeNode[]} nodes parents first
 * @param {(node: TreeNode) => number} own
 * @returns {(node: TreeNode) => number}
 */
function summedUp(nodes, own) {
  const sums = Float64Array.from(nodes, own);
  for (let id = nodes.length - 1; id > 0; id--) sums[nodes[id].parent?.id ?? 0] += sums[id];
  return ({ id }) => sums[id];
}

/** @param {TreeNode[]} nodes @param {(node: TreeNode) => number} weigh */
function weightOfAll(nodes, weigh) {
  return nodes.reduce((sum, node) => sum + weigh(node), 0);
}

/** @param {ScopeProfile} profile @param {Measure} measure @returns {FlameTree} */
export function plainTree(profile, { name, own, format, source, wholeNs }) {
  const { nodes, now } = source(profile);
  const weigh = summedUp(nodes, (node) => own(now(node), node));
  const whole = Math.max(weigh(nodes[0]), wholeNs?.(profile) ?? 0);
  return {
    nodes,
    weigh,
    changeOf: null,
    describe(some) {
      const weight = weightOfAll(some, weigh);
      const mark = wholeNs && some.some(({ below }) => below.estimated) ? "~" : "";
      const total = some.length === 1 && some[0].parent ? (some[0].below.total ?? 0) : 0;
      const rest =
        name === "time" && total > 1.05 * weight
          ? `; ${formatTime(total)} with the calls whose paths were not kept`
          : "";
      return `${mark}${format(weight)}, ${formatShare(weight, whole)} of ${wholeNs ? "the run" : "all"}${rest}`;
    },
    legend: "Colours go by library; grey is a caller that is known only by its calls.",
  };
}

/**
 * Each piece is as wide as the larger of its two sides, so what is gone shows too.
 * @param {number[]} difference
 * @param {Measure} measure
 * @returns {FlameTree}
 */
export function comparedTree(difference, { own, format }) {
  const { nodes, ...sides } = jointSource(difference);
  const [ownNow, ownBefore] = [sides.now, sides.before].map(
    (amountsOf) => (/** @type {TreeNode} */ node) => own(amountsOf(node), node),
  );
  const now = summedUp(nodes, ownNow);
  const before = summedUp(nodes, ownBefore);
  return {
    nodes,
    weigh: summedUp(nodes, (node) => Math.max(ownNow(node), ownBefore(node))),
    changeOf: (node) => (now(node) - before(node)) / (Math.max(now(node), before(node)) || 1),
    describe(some) {
      const [is, was] = [weightOfAll(some, now), weightOfAll(some, before)];
      const change = was
        ? `${is < was ? "" : "+"}${((100 * (is - was)) / was).toFixed(1)}%`
        : "new";
      return `${format(was)} \u2192 ${format(is)} a run${is === was ? "" : `, ${change}`}`;
    },
    legend: "Red is more than in the baseline, and blue less. The wider side gives the width.",
  };
}
