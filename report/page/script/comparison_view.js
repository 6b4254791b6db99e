// The verdict against a baseline or a budget, and what changed.

import { bullets, button, controlBar, element, statusLine } from "./dom.js";
import { formatPlural } from "./format.js";
import { Grid } from "./grid.js";
import { widthOfTexts } from "./grid_layout.js";
import { siteLinks } from "./links.js";
import { openCodeOf, openSite } from "./listings.js";
import { route, select, whenChanged } from "./route.js";
import { currentSearch, searchField } from "./search.js";

const WIDEST_TEXT_COLUMN = 300;

/** @param {TableCell} cell */
function comparisonCell({ text, key, tone, site, codeOf }) {
  if (site !== undefined) return siteLinks(site);
  if (codeOf !== undefined) return button({ class: "link" }, () => openCodeOf(codeOf), text);
  return element("span", { class: tone, title: String(key ?? "") }, text);
}

/** @param {Comparison} comparison @returns {Column<TableCell[]>[]} */
function comparisonColumns({ columns, rows }) {
  return columns.map(({ title, numeric }, at) => {
    const width = widthOfTexts([`${title} \u25be `, ...rows.map((row) => `${row[at].text}  `)]);
    return {
      title,
      numeric,
      width: numeric ? width : Math.min(width, WIDEST_TEXT_COLUMN),
      grows: title === "Function" || (!numeric && width > WIDEST_TEXT_COLUMN),
      expendable: Number(title === "Library"),
      extra: title === "Note",
      cell: (row) => comparisonCell(row[at]),
      key: (row) => row[at].key,
    };
  });
}

/** @param {TableCell[]} row */
function frameOfFinding(row) {
  return row.find((cell) => cell.frame !== undefined)?.frame ?? -1;
}

/** @param {Comparison} comparison @returns {View} */
export function comparisonView(comparison) {
  const { verdict, tone, remarks, rows } = comparison;
  const status = statusLine();
  /** @type {Grid<TableCell[]>} */
  const grid = new Grid({
    label: "Changes",
    empty: "Nothing to show.",
    columns: comparisonColumns(comparison),
    selected: (row) => select({ frame: frameOfFinding(row), row: String(rows.indexOf(row)) }),
    activated(row) {
      const site = row.find((cell) => cell.site !== undefined)?.site;
      if (site !== undefined) openSite(site);
      else if (frameOfFinding(row) >= 0) openCodeOf(frameOfFinding(row));
    },
  });

  const load = whenChanged((..._choices) => {
    const matches = currentSearch();
    const found = rows.filter((row) => !matches || matches(row.map(({ key }) => key).join(" ")));
    grid.setRows(grid.inOrder(found));
    status.textContent =
      `${formatPlural(found.length, "row")}. Figures are for one run` +
      (route.scope ? ", with all of its processes and threads." : ".");
  });

  return {
    name: "comparison",
    title: "Comparison",
    element: element(
      "div",
      {},
      element("div", { class: `banner ${tone}` }, element("h2", {}, verdict), bullets(remarks)),
      controlBar(searchField("Search changes"), status),
      grid.element,
    ),
    hasDetails: true,
    pane: grid,
    show() {
      load(route.scope, route.search, route.sort);
      if (route.row) grid.reveal(grid.rows.indexOf(rows[Number(route.row)]));
      else if (route.frame >= 0)
        grid.reveal(grid.rows.findIndex((row) => frameOfFinding(row) === route.frame));
    },
  };
}
