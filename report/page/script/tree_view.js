// A tree as a table whose rows fold.

const INDENT_PIXELS = 14;
const DEEPEST_INDENT = 28;

/**
 * @param {string} title
 * @param {string} explanation
 * @param {"total" | "self"} time what it is sorted by at first
 * @param {(profile: ScopeProfile, matches: boolean[] | null) => Branch[]} makeRoots
 * @returns {View}
 */
function treeView(title, explanation, time, makeRoots) {
  /** @type {Branch[]} */
  let roots = [];
  const search = new Search(
    "Search functions",
    () => load(),
    () => grid.enter(),
  );
  const share = shareColumn(time);
  /** @type {Grid<Branch>} */
  const grid = new Grid({
    label: title,
    role: "treegrid",
    empty: "No function matches.",
    columns: /** @type {Column<Branch>[]} */ ([
      {
        title: "Function",
        width: 260,
        grows: true,
        cell: nameCell,
        key: (row) => report.frames[row.frame].name,
      },
      libraryColumn(),
      share,
      callsColumn(),
      ...timeColumns("total", "self"),
    ]),
    selected: (row) => select({ frame: row.frame }),
    activated: (row) => (row.open ? setOpen(row, false) : openHeaviestPath(row)),
    pressed,
    sorted: update,
    decorate(row, line) {
      line.setAttribute("aria-level", String(row.depth + 1));
      if (row.grow) line.setAttribute("aria-expanded", String(row.open));
    },
  });
  grid.sortBy(share, true);

  /** @param {Branch} row */
  function nameCell(row) {
    const twisty = element("span", { class: "twisty", "aria-hidden": "true" });
    twisty.style.marginLeft = `${Math.min(row.depth, DEEPEST_INDENT) * INDENT_PIXELS}px`;
    twisty.addEventListener("click", () => setOpen(row, !row.open));
    return span(
      row.profiled ? "" : "muted",
      twisty,
      row.depth > DEEPEST_INDENT ? span("muted", `[${row.depth}] `) : null,
      frameLabel(row.frame),
    );
  }

  /** @param {Branch} row @param {boolean} open */
  function setOpen(row, open) {
    row.open = open;
    update();
  }

  /** @param {Branch} from */
  function openHeaviestPath(from) {
    for (let row = from; row.grow;) {
      row.open = true;
      row = row.children.reduce((a, b) => (weightOf(b, time) > weightOf(a, time) ? b : a));
    }
    update();
  }

  /** @param {Branch} row @param {string} key */
  function pressed(row, key) {
    if (key === "ArrowRight" && row.grow) {
      if (row.open) grid.choose(grid.cursor + 1);
      else setOpen(row, true);
    } else if (key === "ArrowLeft") {
      if (row.open) setOpen(row, false);
      else if (row.parent) grid.choose(grid.rows.indexOf(row.parent));
    }
    return key === "ArrowRight" || key === "ArrowLeft";
  }

  function update() {
    const rows = [];
    const waiting = grid.inOrder(roots).reverse();
    for (let row; (row = waiting.pop());) {
      rows.push(row);
      if (row.open) for (const child of grid.inOrder(row.children).reverse()) waiting.push(child);
    }
    grid.setRows(rows, grid.current ? rows.indexOf(grid.current) : -1);
  }

  function load() {
    roots = makeRoots(currentProfile(), search.active ? matchingFrames(search) : null);
    const [first] = grid.inOrder(roots);
    if (first && !search.active) openHeaviestPath(first);
    else update();
  }

  const foldAll = button(
    { class: "button" },
    () => {
      for (const row of grid.rows) row.open = false;
      update();
    },
    "Fold all",
  );
  return {
    title,
    element: element(
      "div",
      {},
      controlBar(search.input, foldAll, span("status clip", explanation)),
      grid.element,
    ),
    hasDetails: true,
    load,
    focus: () => grid.element.focus(),
  };
}
