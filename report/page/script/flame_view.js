// The flame graph's controls: what it measures, zooming, searching and moving by keyboard.

import { button, chooser, controlBar, element, fill, span, statusLine } from "./dom.js";
import { FlameGraph } from "./flame_graph.js";
import { formatPlural, formatShare, formatTime } from "./format.js";
import { report } from "./report.js";
import { navigate, route, select, whenChanged } from "./route.js";
import { ScopeProfile, TreeNode, currentProfile } from "./scope_profile.js";
import { matchingFrames, searchField } from "./search.js";
import { heaviest } from "./sums.js";

/**
 * @typedef {object} Measure
 * @property {string} name
 * @property {(node: TreeNode) => number} weigh
 * @property {(weight: number, estimated: boolean) => string} describe
 */

/** @returns {Measure[]} */
function flameMeasures() {
  /** @type {Measure} */
  const time = {
    name: "time",
    weigh: ({ below }) => below.total ?? 0,
    describe: (ns, estimated) =>
      `${estimated ? "~" : ""}${formatTime(ns)}, ${formatShare(ns, currentProfile().totalNs)} of the run`,
  };
  /** @type {Measure} */
  const calls = {
    name: "calls",
    weigh: ({ below }) => below.calls,
    describe: (count) =>
      `${formatPlural(count, "call")}, ${formatShare(count, currentProfile().sums.calls)} of all`,
  };
  return [...(report.timed ? [time] : []), calls];
}

/** @returns {View} */
export function flameView() {
  const graph = new FlameGraph();
  const readout = element("div", { class: "readout clip", role: "status" });
  const status = statusLine();
  const measures = flameMeasures();
  const measure = () => measures.find(({ name }) => name === route.width) ?? measures[0];
  const width = chooser(
    "Width",
    measures.map(({ name }) => [name, `Width: ${name}`]),
    (name) => navigate({ width: name, zoom: 0 }),
  );
  const zoomOut = button(
    { class: "button" },
    () => zoomTo(currentProfile().nodes[0]),
    "Reset zoom",
  );

  /** @param {TreeNode | null | undefined} node */
  function describe(node) {
    const hint = "Click to zoom in. Colours go by library; grey is a caller that is not profiled.";
    if (!node) return fill(readout, [span("muted", hint)]);
    const frame = node.parent && report.frames[node.frame];
    fill(readout, [
      element("strong", {}, frame ? frame.short : "All profiled calls"),
      `\u2003${measure().describe(graph.weigh(node), node.below.estimated)}`,
      node.profiled ? `\u2003called ${formatPlural(node.own.calls, "time")}` : null,
      node.uncounted ? span("warn", "\u2003entered uncounted, so not in its Total") : null,
      frame && span("muted", `\u2003${frame.library}`),
    ]);
  }

  const highlight = whenChanged((/** @type {TreeNode} */ root, ..._choices) => {
    const matches = (graph.matches = matchingFrames());
    let weight = 0;
    const waiting = matches ? [root] : [];
    for (let node; (node = waiting.pop());) {
      if (matches?.[node.frame]) weight += graph.weigh(node);
      else for (const child of node.children) waiting.push(child);
    }
    status.textContent = matches ? `Matches: ${measure().describe(weight, false)}` : "";
  });

  const layOut = whenChanged((/** @type {TreeNode} */ zoom, _weigh) => {
    graph.zoom = zoom;
    graph.layOut();
    graph.scrollTo(zoom);
  });

  const point = whenChanged((/** @type {ScopeProfile} */ profile, ..._chosen) => {
    const chosen = route.row ? profile.nodes[Number(route.row)] : undefined;
    graph.cursor =
      chosen ??
      (route.frame < 0 ? null : heaviest(profile.nodesOf(route.frame), graph.weigh)) ??
      null;
    if (graph.cursor) graph.scrollTo(graph.cursor);
  });

  /** @param {TreeNode} node */
  function zoomTo(node) {
    navigate({ zoom: node.id, frame: node.frame, row: String(node.id) });
    graph.element.focus();
  }

  /** @param {string} key */
  function pressed(key) {
    if (!graph.zoom) return false;
    const isShown = (/** @type {TreeNode} */ node) =>
      graph.levels[node.depth]?.some((box) => box.node === node);
    const node = graph.cursor ?? graph.zoom;
    const level = graph.levels[node.depth]?.map((box) => box.node) ?? [];
    /** @type {Record<string, TreeNode | null | undefined>} */
    const moves = {
      ArrowUp: node.parent,
      ArrowDown: graph.levels[node.depth + 1]?.find((box) => box.node.parent === node)?.node,
      ArrowLeft: level[level.indexOf(node) - 1],
      ArrowRight: isShown(node) ? level[level.indexOf(node) + 1] : null,
    };
    if (key === "Enter") zoomTo(node);
    else if (key in moves) choose(moves[key] ?? node);
    return key === "Enter" || key in moves;
  }

  /** @param {TreeNode} node */
  function choose(node) {
    select({ frame: node.frame, row: String(node.id) });
  }

  /** Goes to the widest match. */
  function enter() {
    const found = currentProfile().nodes.filter((node) => graph.matches?.[node.frame]);
    const widest = heaviest(found, graph.weigh);
    if (widest) choose(widest);
    graph.element.focus();
  }

  function show() {
    const profile = currentProfile();
    const [root] = profile.nodes;
    width.value = measure().name;
    graph.weigh = measure().weigh;
    highlight(root, route.search, graph.weigh);
    layOut(profile.nodes[route.zoom] ?? root, graph.weigh);
    point(profile, route.row, route.frame, graph.weigh);
    graph.draw();
    zoomOut.disabled = graph.zoom === root;
    describe(graph.cursor);
  }

  graph.canvas.addEventListener("mousemove", (event) =>
    describe(graph.nodeAt(event) ?? graph.cursor),
  );
  graph.canvas.addEventListener("mouseleave", () => describe(graph.cursor));
  graph.canvas.addEventListener("click", (event) => {
    const node = graph.nodeAt(event);
    if (node) zoomTo(node);
  });
  return {
    name: "flame",
    title: "Flame graph",
    element: element(
      "div",
      {},
      controlBar(searchField("Highlight functions"), width, zoomOut, status),
      graph.element,
      readout,
    ),
    hasDetails: true,
    pane: { element: graph.element, pressed, enter },
    show,
  };
}
