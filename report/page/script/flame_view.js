// The flame graph's controls: what it measures, zooming, searching and moving by keyboard.

import { button, chooser, controlBar, element, fill, span, statusLine } from "./dom.js";
import { FlameGraph, nodeName } from "./flame_graph.js";
import { comparedTree, firstMeasure, flameMeasures, plainTree } from "./flame_trees.js";
import { formatPlural } from "./format.js";
import { report } from "./report.js";
import { navigate, route, select, whenChanged } from "./route.js";
import { ScopeProfile, currentProfile } from "./scope_profile.js";
import { matchingFrames, searchField } from "./search.js";
import { heaviest } from "./sums.js";
import { TreeNode } from "./tree_node.js";

/** @typedef {import("./flame_trees.js").FlameTree} FlameTree */
/** @typedef {import("./flame_trees.js").Measure} Measure */

/** @returns {View} */
export function flameView() {
  const graph = new FlameGraph();
  const readout = element("div", { class: "readout clip", role: "status" });
  const status = statusLine();
  const measures = flameMeasures();
  const width = chooser(
    "Width",
    measures.map(({ name }) => [name, `Width: ${name}`]),
    (name) => navigate({ width: name, zoom: 0, row: "" }),
  );
  const colour = chooser(
    "Colour",
    [
      ["", "Colour: change"],
      ["library", "Colour: library"],
    ],
    (name) => navigate({ colour: name, zoom: 0, row: "" }),
  );
  const zoomOut = button({ class: "button" }, () => zoomTo(tree.nodes[0]), "Reset zoom");
  /** @type {FlameTree} */
  let tree;

  /** @param {TreeNode | null | undefined} node */
  function describe(node) {
    if (!node) return fill(readout, [span("muted", `Click to zoom in. ${tree.legend}`)]);
    fill(readout, [
      element("strong", {}, nodeName(node)),
      `\u2003${tree.describe([node])}`,
      node.own.calls
        ? `\u2003called ${node.own.callsEstimated ? "~" : ""}${formatPlural(node.own.calls, "time")}`
        : null,
      node.uncounted ? span("warn", "\u2003entered uncounted, so not in its Total") : null,
      node.parent && span("muted", `\u2003${report.frames[node.frame].library}`),
    ]);
  }

  const load = whenChanged(
    (
      /** @type {ScopeProfile} */ profile,
      /** @type {Measure} */ measure,
      /** @type {boolean} */ compared,
    ) => {
      tree =
        compared && measure.difference
          ? comparedTree(measure.difference, measure)
          : plainTree(profile, measure);
      graph.weigh = tree.weigh;
      graph.changeOf = tree.changeOf;
    },
  );

  const highlight = whenChanged((..._choices) => {
    const matches = (graph.matches = matchingFrames());
    const found = [];
    const waiting = matches ? [tree.nodes[0]] : [];
    for (let node; (node = waiting.pop());) {
      if (matches?.[node.frame]) found.push(node);
      else for (const child of node.children) waiting.push(child);
    }
    status.textContent = matches ? `Matches: ${tree.describe(found)}` : "";
  });

  const layOut = whenChanged((/** @type {TreeNode} */ zoom, _tree) => {
    graph.zoom = zoom;
    graph.layOut();
    graph.scrollTo(zoom);
  });

  /** @param {(node: TreeNode) => boolean | undefined} wanted */
  function widest(wanted) {
    const found = tree.nodes.filter((node) => node.parent && wanted(node) && tree.weigh(node));
    return heaviest(found, tree.weigh);
  }

  const point = whenChanged((..._chosen) => {
    const chosen = route.row ? tree.nodes[Number(route.row)] : undefined;
    graph.cursor = chosen ?? widest(({ frame }) => frame === route.frame) ?? null;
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
    const match = widest(({ frame }) => graph.matches?.[frame]);
    if (match) choose(match);
    graph.element.focus();
  }

  function show() {
    const measure = measures.find(({ name }) => name === route.width) ?? firstMeasure(measures);
    // A baseline's processes are not this run's.
    colour.hidden = !measure.difference || route.scope !== 0;
    colour.value = route.colour === "library" ? "library" : "";
    width.value = measure.name;
    load(currentProfile(), measure, !colour.hidden && !colour.value);
    const [root] = tree.nodes;
    highlight(tree, route.search);
    layOut(tree.nodes[route.zoom] ?? root, tree);
    point(tree, route.row, route.frame);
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
      controlBar(searchField("Highlight functions"), width, colour, zoomOut, status),
      graph.element,
      readout,
    ),
    hasDetails: true,
    pane: { element: graph.element, pressed, enter },
    show,
  };
}
