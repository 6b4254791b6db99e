// One row for each function: the CSV's default view.

import {
  RECORDED_FIGURES,
  figureColumns,
  functionColumn,
  libraryColumn,
  mostCallsFirst,
  shareColumn,
} from "./columns.js";
import { controlBar, element, fill, statusLine } from "./dom.js";
import { formatCount, formatPlural } from "./format.js";
import { Grid } from "./grid.js";
import { openCodeOf } from "./listings.js";
import { frameLabel } from "./report.js";
import { route, select, whenChanged } from "./route.js";
import { ScopeProfile, currentProfile } from "./scope_profile.js";
import { currentSearch, matchingFrames, searchField } from "./search.js";
import { Figures } from "./sums.js";
import { unseenList } from "./unseen.js";

/** @returns {View} */
export function functionsView() {
  const status = statusLine();
  const unseen = element("div");
  /** @type {Grid<Figures>} */
  const grid = new Grid({
    label: "Functions",
    empty: "No function matches.",
    columns: /** @type {Column<Figures>[]} */ ([
      functionColumn((row) => frameLabel(row.frame), 200),
      libraryColumn(),
      shareColumn("self"),
      ...figureColumns(RECORDED_FIGURES),
    ]),
    sort: "-Share",
    breakTie: mostCallsFirst,
    selected: (row) => select({ frame: row.frame }),
    activated: (row) => openCodeOf(row.frame),
  });

  const load = whenChanged((/** @type {ScopeProfile} */ { functions }, _search, _sort) => {
    const frames = matchingFrames();
    const matches = currentSearch();
    grid.setRows(grid.inOrder(functions.filter((row) => !frames || frames[row.frame])));
    fill(unseen, [matches && unseenList(({ name, mangled }) => matches(`${name} ${mangled}`))]);
    status.textContent =
      (matches ? `${formatCount(grid.rows.length)} of ` : "") +
      formatPlural(functions.length, "function");
  });

  return {
    name: "functions",
    title: "Functions",
    element: element(
      "div",
      {},
      controlBar(searchField("Search functions"), status),
      unseen,
      grid.element,
    ),
    hasDetails: true,
    pane: grid,
    show() {
      load(currentProfile(), route.search, route.sort);
      if (route.frame >= 0) grid.reveal(grid.rows.findIndex((row) => row.frame === route.frame));
    },
  };
}
