// The source of the selected instruction. Inlined code has several places, from the function's own
// line inwards; a list under the source chooses between those levels.

import { button, element, fill, span } from "./dom.js";
import { fileName } from "./format.js";
import { Grid } from "./grid.js";
import { widthOfTexts } from "./grid_layout.js";
import { callColumns, callsAt, sampleColumns } from "./listings.js";
import { report } from "./report.js";
import { whenChanged } from "./route.js";
import { currentProfile } from "./scope_profile.js";
import { currentSearch } from "./search.js";
import { Sums, addToGroup } from "./sums.js";

/**
 * A line of 0 stands for lines left out.
 * @typedef {{ line: number, text: string, sums: Sums | null, sampledNs?: number, match: boolean }} SourceRow
 */

const sourceTexts = report.files.map(({ lines }) => new Map(lines));

/** @param {Place} place */
export function sourceTextOf([file, line]) {
  return sourceTexts[file].get(line) ?? "";
}

/** @param {Place} place */
function placeLabel([file, line]) {
  return `${fileName(report.files[file].path)}:${line}`;
}

/** @param {Listing} listing @param {SourceRow[]} rows @returns {Column<SourceRow>[]} */
function sourceColumns(listing, rows) {
  const texts = rows.map((row) => row.text);
  return [
    ...sampleColumns(listing),
    ...callColumns().slice(-1),
    {
      title: "Line",
      width: widthOfTexts([String(rows[rows.length - 1]?.line ?? 0), "0000"], "--code-font"),
      numeric: true,
      cell: (row) => span("muted", String(row.line || "\u22ee")),
    },
    {
      title: "Source",
      width: widthOfTexts([...texts, "Source"], "--code-font"),
      grows: true,
      extra: true,
      cell: (row) => row.text,
    },
  ];
}

/** @param {Listing} listing @param {number} file */
function sourceRows({ instructions }, file) {
  /** @type {Map<number, Sums>} */
  const calls = new Map();
  /** @type {Map<number, number>} */
  const samples = new Map();
  for (const instruction of instructions) {
    const sums = callsAt(instruction);
    const here = instruction.places?.filter((place) => place[0] === file);
    for (const line of new Set(here?.map((place) => place[1]))) {
      if (sums) addToGroup(calls, line, sums);
      samples.set(line, (samples.get(line) ?? 0) + (instruction.sampledNs ?? 0));
    }
  }
  /** @type {SourceRow[]} */
  const rows = [];
  for (const [line, text] of report.files[file]?.lines ?? []) {
    if (rows.length && rows[rows.length - 1].line !== line - 1)
      rows.push({ line: 0, text: "", sums: null, match: false });
    rows.push({
      line,
      text,
      sums: calls.get(line) ?? null,
      sampledNs: samples.get(line),
      match: false,
    });
  }
  return rows;
}

export class SourcePane {
  file = -1;
  heading = element("h2", { class: "clip" });
  levels = element("div", { class: "levels", "aria-label": "Inline levels" });

  /**
   * @param {(file: number, line: number) => void} lineChosen
   * @param {(level: number) => void} levelChosen
   */
  constructor(lineChosen, levelChosen) {
    this.levelChosen = levelChosen;
    /** @type {Grid<SourceRow>} */
    this.grid = new Grid({
      label: "Source",
      empty: "No source for this instruction. Build with -g, or give --source-dir or --debug-dir.",
      rowHeight: 20,
      columns: [],
      selected: (row) => lineChosen(this.file, row.line),
      decorate(row, line) {
        line.classList.toggle("hot", row.sums !== null);
        line.classList.toggle("match", row.match);
      },
    });
    this.element = element("section", {}, this.heading, this.grid.element, this.levels);
  }

  load = whenChanged((/** @type {Listing} */ listing, /** @type {number} */ file, _profile) => {
    const rows = sourceRows(listing, file);
    this.file = file;
    this.grid.setColumns(sourceColumns(listing, rows));
    this.grid.setRows(rows);
  });

  /** Only a change moves the cursor, which may be on a line that has no instructions. */
  point = whenChanged((/** @type {Place[]} */ places, /** @type {number} */ chosen, _rows) => {
    const place = places[chosen];
    this.heading.textContent = place ? placeLabel(place) : "Source";
    this.heading.title = place ? report.files[place[0]].path : "";
    this.levels.hidden = places.length < 2;
    fill(
      this.levels,
      places.map((other, level) =>
        button(
          { class: "clip", "aria-current": String(level === chosen) },
          () => this.levelChosen(level),
          span("link", placeLabel(other)),
          span("muted", `\u2003${level ? "inlined " : ""}${report.names[other[2]]}`),
        ),
      ),
    );
    this.levels.children[chosen]?.scrollIntoView({ block: "nearest" });
    if (place) this.grid.reveal(this.grid.rows.findIndex((row) => row.line === place[1]));
  });

  /** @param {Listing} listing @param {Instruction} instruction @param {number} level */
  show(listing, { places = [] }, level) {
    const chosen = Math.min(level, places.length - 1);
    this.load(listing, places[chosen]?.[0] ?? -1, currentProfile());
    this.point(places, chosen, this.grid.rows);
    const matches = currentSearch();
    for (const row of this.grid.rows) row.match = matches?.(row.text) ?? false;
    this.grid.draw();
  }

  /**
   * The level of another instruction that keeps this line in view, or else this file.
   * @param {Instruction} instruction
   */
  levelFor(instruction) {
    const files = instruction.places?.map(([file]) => file) ?? [];
    const level = levelOfLine(instruction, this.file, this.grid.current?.line ?? 0);
    return level >= 0 ? level : Math.max(0, files.lastIndexOf(this.file));
  }
}

/**
 * -1 if the instruction does not come from that line.
 * @param {Instruction} instruction
 * @param {number} file
 * @param {number} line
 */
export function levelOfLine({ places = [] }, file, line) {
  return places.findIndex((place) => place[0] === file && place[1] === line);
}
