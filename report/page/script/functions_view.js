// One row for each function: the CSV's default view.

/** @returns {View & { find: (text: string) => void }} */
function functionsView() {
  const status = statusLine();
  const unseen = element("div");
  const search = new Search(
    "Search functions",
    () => update(),
    () => grid.enter(),
  );
  const share = shareColumn("self");
  const columns = /** @type {Column<Figures>[]} */ ([
    {
      title: "Function",
      width: 170,
      grows: true,
      cell: (row) => frameLabel(row.frame),
      key: (row) => report.frames[row.frame].name.toLowerCase(),
    },
    libraryColumn(),
    share,
    callsColumn(),
    ...timeColumns("self", "total", "mean", "min", "p50", "p90", "p99", "max"),
  ]);
  // The side panel takes their room, and shows them instead.
  const fewerColumns = columns.filter(({ title }) => !["Min", "p50", "p90", "Max"].includes(title));
  /** @type {Grid<Figures>} */
  const grid = new Grid({
    label: "Functions",
    empty: "No function matches.",
    columns,
    selected: (row) => select({ frame: row.frame }),
    activated: (row) => openCodeOf(row.frame),
    sorted: () => update(),
  });
  grid.sortBy(share, true);

  function update() {
    const all = currentProfile().functions;
    const matches = matchingFrames(search);
    const rows = grid.inOrder(all.filter((row) => matches[row.frame]));
    grid.setRows(
      rows,
      rows.findIndex((row) => row.frame === route.frame),
    );
    fill(unseen, [
      search.active
        ? unseenList(({ name, mangled }) => search.matches(`${name} ${mangled}`))
        : null,
    ]);
    status.textContent =
      (search.active ? `${formatCount(rows.length)} of ` : "") +
      formatPlural(all.length, "function");
  }

  return {
    title: "Functions",
    element: element("div", {}, controlBar(search.input, status), unseen, grid.element),
    hasDetails: true,
    load: update,
    show() {
      grid.setColumns(route.frame < 0 ? columns : fewerColumns);
      if (route.frame < 0 || grid.current?.frame === route.frame) return;
      const index = grid.rows.findIndex((row) => row.frame === route.frame);
      if (index >= 0) grid.moveTo(index, true);
      else grid.setRows(grid.rows);
    },
    focus: () => grid.element.focus(),
    find(text) {
      search.input.value = text;
      search.input.dispatchEvent(new Event("input"));
    },
  };
}
