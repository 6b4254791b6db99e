// A tree as a table whose rows fold.

import { BOTTOM_UP, Branch, TOP_DOWN } from "./branches.js";
import {
  figureColumns,
  functionColumn,
  libraryColumn,
  mostCallsFirst,
  shareColumn,
} from "./columns.js";
import { button, controlBar, element, tag } from "./dom.js";
import { Grid } from "./grid.js";
import { frameLabel, report } from "./report.js";
import { route, select, whenChanged } from "./route.js";
import { ScopeProfile, currentProfile } from "./scope_profile.js";
import { matchingFrames, searchField } from "./search.js";

/** @typedef {import("./branches.js").TreeShape} TreeShape */

const INDENT_PIXELS = 14;
/** What a name keeps of its column, however deep it is. */
const NAME_PIXELS = 230;
const LEAST_INDENT_SHARE = 0.15;
const SELF_HELP = "Time in the function, without the counted or sampled code that it called";

/**
 * Each depth's indent. Where the rows in view are too deep for `room`, only the levels among them
 * count, and their steps get as small as they must.
 * @param {number[]} depths
 * @param {number} room in pixels
 */
function indentsFor(depths, room) {
  const levels = [...new Set(depths)].sort((a, b) => a - b);
  const squeezed = levels[levels.length - 1] * INDENT_PIXELS > room;
  const step = Math.min(INDENT_PIXELS, room / Math.max(1, levels.length - 1));
  const pixels = new Map(
    levels.map((depth, rank) => [depth, squeezed ? rank * step : depth * INDENT_PIXELS]),
  );
  return { squeezed, pixels };
}

/**
 * @param {{ name: string, title: string, explanation: string }} labels
 * @param {"total" | "self"} time what it is sorted by at first
 * @param {TreeShape} shape
 * @returns {View}
 */
function treeView({ name, title, explanation }, time, shape) {
  /** @type {Branch[]} */
  let roots = [];
  let indents = indentsFor([], 0);
  const anyShare = shareColumn(time, "tree");
  /** @type {Column<Branch>} */
  const share = { ...anyShare, cell: (row) => (row.pathless ? "" : anyShare.cell(row)) };
  /** @type {Grid<Branch>} */
  const grid = new Grid({
    label: title,
    role: "treegrid",
    empty: "No function matches.",
    columns: /** @type {Column<Branch>[]} */ ([
      functionColumn(nameCell, 340),
      libraryColumn(),
      share,
      ...figureColumns(["calls", "total"]),
      ...figureColumns(["self"]).map((column) => ({ ...column, help: SELF_HELP })),
      ...figureColumns(["wait", "bytes", "errors"]).map((column) =>
        time === "total"
          ? { ...column, help: `${column.title}, with that of the rows below` }
          : column,
      ),
    ]),
    sort: `-${share.title}`,
    breakTie: mostCallsFirst,
    selected: (row) => select({ frame: row.frame, row: addressOf(row) }),
    activated: (row) => (row.open ? setOpen(row, false) : openHeaviestPath(row)),
    pressed,
    drawing(rows) {
      const width = grid.head.firstElementChild?.clientWidth ?? 0;
      const room = Math.max(width - NAME_PIXELS, width * LEAST_INDENT_SHARE);
      indents = indentsFor(
        rows.map((row) => row.depth),
        room,
      );
      grid.element.classList.toggle("squeezed", indents.squeezed);
    },
    decorate(row, line) {
      line.style.setProperty("--indent", `${indents.pixels.get(row.depth)}px`);
      line.setAttribute("aria-level", String(row.depth + 1));
      if (row.grow) line.setAttribute("aria-expanded", String(row.open));
    },
  });

  /** @param {Branch} row */
  function addressOf({ origin, depth }) {
    return `${origin.id}.${depth}`;
  }

  /** @param {Branch} row */
  function nameCell(row) {
    const twisty = element("span", { class: "twisty", "aria-hidden": "true" });
    twisty.addEventListener("click", () => setOpen(row, !row.open));
    return element(
      "span",
      { class: `branch ${row.profiled ? "" : "muted"}`, "data-level": String(row.depth + 1) },
      twisty,
      frameLabel(row.frame),
      row.uncounted ? tag("uncounted", UNCOUNTED_HELP) : null,
      row.pathless ? tag("no path", PATHLESS_HELP) : null,
    );
  }

  /** @param {Branch} row @param {boolean} open */
  function setOpen(row, open) {
    row.open = open;
    update();
  }

  /**
   * By the column that the rows are sorted by, if that has figures.
   * @param {Branch[]} rows
   */
  function heaviestOf(rows) {
    const { column } = grid.order;
    return grid.inOrder(rows, { column: column?.numeric ? column : share, falling: true })[0];
  }

  /** @param {Branch | undefined} from */
  function openHeaviestPath(from) {
    for (let row = from; row?.grow; row = heaviestOf(row.children)) row.open = true;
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
    const { order } = grid;
    // The whole paths come first.
    const waiting = grid
      .inOrder(roots, order)
      .sort((a, b) => Number(a.pathless) - Number(b.pathless))
      .reverse();
    for (let row; (row = waiting.pop());) {
      rows.push(row);
      if (row.open)
        for (const child of grid.inOrder(row.children, order).reverse()) waiting.push(child);
    }
    grid.setRows(rows, grid.current ? rows.indexOf(grid.current) : -1);
  }

  /** The nodes that lead to the route's row, or else to its function. */
  function chosenPath() {
    const profile = currentProfile();
    const [id, depth] = route.row.split(".").map(Number);
    if (route.row && profile.nodes[id]) return shape.pathTo(profile.nodes[id], depth);
    const node = profile.heaviestNodeOf(route.frame);
    return node ? shape.pathTo(...shape.locate(node)) : [];
  }

  function revealChosen() {
    const { current } = grid;
    if (route.row ? current && addressOf(current) === route.row : route.frame < 0) return;
    if (!route.row && current?.frame === route.frame) return;
    /** @type {Branch | undefined} */
    let found;
    for (const node of chosenPath()) {
      found = (found?.children ?? roots).find((branch) => shape.standsFor(branch, node));
      if (!found) break;
    }
    for (let row = found?.parent; row; row = row.parent) row.open = true;
    if (found) update();
    grid.reveal(found ? grid.rows.indexOf(found) : -1);
  }

  const load = whenChanged((/** @type {ScopeProfile} */ profile, _search) => {
    const matches = matchingFrames();
    roots = shape.roots(profile, matches);
    openHeaviestPath(matches ? undefined : heaviestOf(roots.filter(({ pathless }) => !pathless)));
  });
  const sort = whenChanged((_sort) => update());
  const reveal = whenChanged((..._chosen) => revealChosen());

  function foldAll() {
    for (const row of grid.rows) row.open = false;
    update();
  }

  return {
    name,
    title,
    element: element(
      "div",
      {},
      controlBar(
        searchField("Search functions"),
        button({ class: "button" }, foldAll, "Fold all"),
        element("span", { class: "status clip", title: explanation }, explanation),
      ),
      grid.element,
    ),
    hasDetails: true,
    pane: grid,
    show() {
      load(currentProfile(), route.search);
      sort(route.sort);
      reveal(roots, route.frame, route.row);
    },
  };
}

const PATHLESS_HELP =
  "The rare paths that lead here were not kept; this time is in the real callers' totals and shares";
const UNCOUNTED_HELP =
  "Entered here in a way that is not counted, such as through a pointer, so this time is not in the function's own total";

export function topDownView() {
  const explanation =
    "Callees under their callers. A grey caller has only the time of the calls below it." +
    (report.sampled ? " Code with no count was sampled." : "");
  return treeView({ name: "top-down", title: "Top-down", explanation }, "total", TOP_DOWN);
}

export function bottomUpView() {
  const explanation = "Callers under each function, sharing out its figures.";
  return treeView({ name: "bottom-up", title: "Bottom-up", explanation }, "self", BOTTOM_UP);
}
