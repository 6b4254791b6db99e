// The flame graph's controls: zooming, searching and moving by keyboard.

/** @returns {View} */
function flameView() {
  const graph = new FlameGraph();
  const readout = element("div", { class: "readout clip", role: "status" });
  const status = statusLine();
  const search = new Search("Highlight functions", highlight, () => graph.element.focus());
  /** @type {[string, string][]} */
  const measures = [
    ["timeBelow", "Width: time"],
    ["callsBelow", "Width: calls"],
  ];
  const measure = chooser("Width", measures.slice(report.timed ? 0 : 1), () => {
    navigate({ zoom: 0 });
    load();
    show();
  });
  const zoomOut = button(
    { class: "button" },
    () => zoomTo(currentProfile().nodes[0]),
    "Reset zoom",
  );

  /** @param {number} weight */
  function describeWeight(weight) {
    const { totalNs, sums } = currentProfile();
    return graph.measure === "timeBelow"
      ? `${formatTime(weight)}, ${formatShare(weight, totalNs)} of the run`
      : `${formatPlural(weight, "call")}, ${formatShare(weight, sums.calls)} of all`;
  }

  /** @param {TreeNode | null | undefined} node */
  function describe(node) {
    if (!node)
      return fill(readout, [
        span(
          "muted",
          "Click to zoom in. Colours go by library; grey is a caller that is not profiled.",
        ),
      ]);
    const frame = node.parent && report.frames[node.frame];
    const estimate = node.estimatedBelow && graph.measure === "timeBelow" ? "~" : "";
    fill(readout, [
      element("strong", {}, frame ? frame.short : "All profiled calls"),
      `\u2003${estimate}${describeWeight(node[graph.measure])}`,
      node.profiled ? `\u2003called ${formatPlural(node.own.calls, "time")}` : null,
      frame && span("muted", `\u2003${frame.library}`),
    ]);
  }

  function highlight() {
    const matches = (graph.matches = search.active ? matchingFrames(search) : null);
    let weight = 0;
    const waiting = matches ? [currentProfile().nodes[0]] : [];
    for (let node; (node = waiting.pop());) {
      if (matches?.[node.frame]) weight += node[graph.measure];
      else for (const child of node.children) waiting.push(child);
    }
    status.textContent = matches ? `Matches: ${describeWeight(weight)}` : "";
    graph.draw();
  }

  /** @param {TreeNode} node */
  function zoomTo(node) {
    graph.cursor = node;
    navigate({ zoom: node.id, frame: node.frame });
    graph.element.focus();
  }

  /** @param {KeyboardEvent} event */
  function pressed(event) {
    const node = graph.cursor ?? graph.zoom;
    if (!node || hasModifier(event)) return;
    const level = graph.levels[node.depth]?.map((box) => box.node) ?? [];
    /** @type {Record<string, TreeNode | null | undefined>} */
    const moves = {
      ArrowUp: node.parent,
      ArrowDown: graph.levels[node.depth + 1]?.find((box) => box.node.parent === node)?.node,
      ArrowLeft: level[level.indexOf(node) - 1],
      ArrowRight: level[level.indexOf(node) + 1],
    };
    if (event.key === "Enter") return zoomTo(node);
    if (!(event.key in moves)) return;
    event.preventDefault();
    graph.cursor = moves[event.key] ?? node;
    graph.scrollTo(graph.cursor);
    select({ frame: graph.cursor.frame });
  }

  function load() {
    graph.measure = measure.value === "timeBelow" ? "timeBelow" : "callsBelow";
    graph.zoom = graph.cursor = null;
    highlight();
  }

  function show() {
    const zoom = currentProfile().nodes[route.zoom];
    if (zoom === graph.zoom) {
      graph.draw();
    } else {
      if (graph.cursor) graph.cursor = zoom;
      graph.zoom = zoom;
      graph.layOut();
      graph.scrollTo(zoom);
    }
    zoomOut.disabled = route.zoom === 0;
    describe(graph.cursor);
  }

  graph.element.addEventListener("keydown", pressed);
  graph.canvas.addEventListener("mousemove", (event) =>
    describe(graph.nodeAt(event) ?? graph.cursor),
  );
  graph.canvas.addEventListener("mouseleave", () => describe(graph.cursor));
  graph.canvas.addEventListener("click", (event) => {
    const node = graph.nodeAt(event);
    if (node) zoomTo(node);
  });
  return {
    title: "Flame graph",
    element: element(
      "div",
      {},
      controlBar(search.input, measure, zoomOut, status),
      graph.element,
      readout,
    ),
    hasDetails: true,
    load,
    show,
    focus: () => graph.element.focus(),
  };
}
