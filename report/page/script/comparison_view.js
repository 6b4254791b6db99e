// The verdict against a baseline or a budget, and what changed.

/** @param {Comparison} comparison @returns {View} */
function comparisonView({ verdict, tone, remarks, table }) {
  const status = statusLine();
  const search = new Search("Search changes", update, () => grid.enter());
  /** @type {Grid<TableCell[]>} */
  const grid = new Grid({
    label: "Changes",
    empty: "Nothing to show.",
    columns: table.columns.map(({ title, numeric }, at) => {
      const longest = table.rows.reduce(
        (most, row) => Math.max(most, row[at].text.length),
        title.length + 2,
      );
      return {
        title,
        numeric,
        width: widthOfText(Math.min(longest, 24)),
        grows: longest > 24,
        cell: (row) =>
          element("span", { class: row[at].tone, title: String(row[at].key ?? "") }, row[at].text),
        key: (row) => row[at].key,
      };
    }),
    selected(row) {
      const [name, library] = ["Function", "Library"].map(
        (title) => row[table.columns.findIndex((column) => column.title === title)]?.key,
      );
      select({
        frame: report.frames.findIndex((frame) => frame.name === name && frame.library === library),
      });
    },
    sorted: update,
  });

  function update() {
    const rows = table.rows.filter((row) => search.matches(row.map(({ key }) => key).join(" ")));
    grid.setRows(grid.inOrder(rows));
    status.textContent =
      formatPlural(rows.length, "row") + (route.scope ? ", for all processes and threads" : "");
  }

  return {
    title: "Comparison",
    element: element(
      "div",
      {},
      element("div", { class: `banner ${tone}` }, element("h2", {}, verdict), bullets(remarks)),
      controlBar(search.input, status),
      grid.element,
    ),
    hasDetails: true,
    load: update,
    focus: () => grid.element.focus(),
  };
}
