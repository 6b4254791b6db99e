// One row for each function: those of --csv, or those of --cpu.

import {
  FIGURES,
  RECORDED_FIGURES,
  SHARE_WIDTH,
  figureColumns,
  functionColumn,
  libraryColumn,
  mostCallsFirst,
  shareColumn,
} from "./columns.js";
import { chooser, controlBar, element, fill, statusLine } from "./dom.js";
import { formatCount, formatPlural, shareBar, timeText } from "./format.js";
import { Grid } from "./grid.js";
import { widthOfTexts } from "./grid_layout.js";
import { openCodeOf } from "./listings.js";
import { frameLabel, hottestLineOf, report } from "./report.js";
import { navigate, route, select, whenChanged } from "./route.js";
import { ScopeProfile, currentProfile } from "./scope_profile.js";
import { currentSearch, matchingFrames, searchField } from "./search.js";
import { Figures } from "./sums.js";
import { unseenList } from "./unseen.js";

/** @typedef {{ frame: number, ns: number, figures: Figures | undefined }} ProcessorRow */

/**
 * @template {{ frame: number }} Row
 * @param {string} label
 * @param {Column<Row>[]} columns the first is what it is ranked by
 * @param {(profile: ScopeProfile) => Row[]} rowsOf
 * @param {(a: Row, b: Row) => number} [breakTie]
 */
function functionTable(label, columns, rowsOf, breakTie) {
  /** @type {Grid<Row>} */
  const grid = new Grid({
    label,
    empty: "No function matches.",
    columns: [functionColumn((row) => frameLabel(row.frame), 250), libraryColumn(), ...columns],
    sort: `-${columns[0].title}`,
    breakTie,
    selected: (row) => select({ frame: row.frame }),
    activated: (row) => openCodeOf(row.frame),
  });
  let count = "";
  const load = whenChanged((/** @type {ScopeProfile} */ profile, _search, _sort) => {
    const all = rowsOf(profile);
    const matches = matchingFrames();
    grid.setRows(grid.inOrder(all.filter((row) => !matches || matches[row.frame])));
    count =
      (matches ? `${formatCount(grid.rows.length)} of ` : "") +
      formatPlural(all.length, "function");
  });
  return {
    /** @type {Pane} */
    pane: grid,
    /** Returns how many rows it has, in words. */
    show() {
      load(currentProfile(), route.search, route.sort);
      if (route.frame >= 0) grid.reveal(grid.rows.findIndex((row) => row.frame === route.frame));
      return count;
    },
  };
}

function callsTable() {
  /** @type {Column<Figures>[]} */
  const columns = [shareColumn("self", "counted"), ...figureColumns(RECORDED_FIGURES)];
  return functionTable("Functions", columns, ({ functions }) => functions, mostCallsFirst);
}

function processorTable() {
  /** @type {Column<ProcessorRow>[]} */
  const counted = figureColumns(["calls", "mean", "p99", "max"]).map((column) => ({
    ...column,
    cell: ({ figures }) => (figures ? column.cell(figures) : null),
    key: ({ figures }) => (figures && column.key?.(figures)) ?? null,
  }));
  /** @type {Column<ProcessorRow>[]} */
  const columns = [
    {
      title: "CPU share",
      width: SHARE_WIDTH,
      numeric: true,
      cell: ({ ns }) => shareBar(ns, currentProfile().scope.charged.ns),
      key: ({ ns }) => ns,
    },
    {
      title: "CPU",
      help: "Processor time in the function's own code, and in the kernel for it",
      width: widthOfTexts([FIGURES.cpu.sample]),
      numeric: true,
      cell: ({ ns }) => timeText(ns),
      key: ({ ns }) => ns,
    },
    ...counted,
    { title: "Hottest line", width: 170, extra: true, cell: ({ frame }) => hottestLineOf(frame) },
  ];
  return functionTable("Processor", columns, ({ processor, figures }) =>
    [...processor].map(([frame, ns]) => ({ frame, ns, figures: figures.get(frame) })),
  );
}

/** @returns {View} */
export function functionsView() {
  const status = statusLine();
  const unseen = element("div");
  const tables = { calls: callsTable(), cpu: processorTable() };
  const choice = chooser(
    "Table",
    [
      ["calls", "Counted calls"],
      ["cpu", "All that used the processor"],
    ],
    (table) => navigate({ table }),
  );
  choice.hidden = !report.answer;

  /** Unless the user chose, the one that has the chosen function. */
  function tableName() {
    const { figures, processor } = currentProfile();
    const onlySampled = processor.has(route.frame) && !figures.has(route.frame);
    return report.answer && (route.table ? route.table === "cpu" : onlySampled) ? "cpu" : "calls";
  }

  return {
    name: "functions",
    title: "Functions",
    element: element(
      "div",
      {},
      controlBar(searchField("Search functions"), choice, status),
      unseen,
      tables.calls.pane.element,
      tables.cpu.pane.element,
    ),
    hasDetails: true,
    get pane() {
      return tables[tableName()].pane;
    },
    show() {
      const name = tableName();
      const matches = currentSearch();
      // Moving to a counted function's row must not switch the table back.
      if (name === "cpu" && !route.table) return select({ table: name });
      choice.value = name;
      for (const table of Object.values(tables)) table.pane.element.hidden = table !== tables[name];
      fill(unseen, [matches && unseenList(({ name, mangled }) => matches(`${name} ${mangled}`))]);
      status.textContent = tables[name].show();
    },
  };
}
