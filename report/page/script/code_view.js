// Disassembly beside source, with each call's figures at its instruction.

import { button, chooser, controlBar, element, fill, span, statusLine } from "./dom.js";
import { formatCount, formatPlural } from "./format.js";
import { Grid } from "./grid.js";
import { widthOfTexts } from "./grid_layout.js";
import {
  callColumns,
  calleesAt,
  callsAt,
  codeOfFrame,
  codeOfHeaviest,
  heaviestListing,
  listingChoices,
  listingOfFrame,
  sampleColumns,
} from "./listings.js";
import { embedsSource, report } from "./report.js";
import { canGoBack, navigate, route, select, whenChanged } from "./route.js";
import { currentProfile } from "./scope_profile.js";
import { currentSearch, searchField } from "./search.js";
import { SourcePane, levelOfLine, sourceTextOf } from "./source_pane.js";
import { Sums, heaviest, heaviestFirst, weightOf } from "./sums.js";

/** @typedef {import("./listings.js").CodePlace} CodePlace */

/** @typedef {Instruction & { index: number, sums: Sums | null, match: boolean }} CodeRow */

/** @param {Instruction} row */
function instructionText(row) {
  return (route.syntax === "att" && row.att) || row.intel;
}

/** @param {number} listing */
function enterListing(listing, instruction = 0) {
  navigate({ frame: report.listings[listing].frames[0] ?? -1, listing, instruction, level: 0 });
}

/**
 * Where an instruction leads. A call through a pointer has a target for each function that it
 * called, the heaviest first.
 * @param {Instruction} row
 * @returns {{ label: string, follow?: () => void }[]}
 */
function targetsOf(row) {
  const { target, enters } = row;
  if (target && enters !== undefined)
    return [{ label: target, follow: () => enterListing(enters) }];
  const callees = heaviestFirst(calleesAt(row), "total").map(([frame, { calls }], _, all) => {
    const listing = listingOfFrame.get(frame);
    const { short } = report.frames[frame];
    const name = all.length > 1 ? short : (target ?? short);
    return {
      label: all.length > 1 && calls ? `${name} ${formatCount(calls)}\u00d7` : name,
      follow: listing === undefined ? undefined : () => enterListing(listing),
    };
  });
  return callees.length || !target ? callees : [{ label: target }];
}

/** @param {CodeRow} row */
function followInstruction(row) {
  if (row.jumps !== undefined) navigate({ listing: codeShown.listing, instruction: row.jumps });
  else
    targetsOf(row)
      .find(({ follow }) => follow)
      ?.follow?.();
}

/** @param {string} text @param {(() => void) | undefined} follow */
function codeLink(text, follow) {
  const link = element("span", { class: follow ? "link" : "", title: text }, text);
  if (follow) link.addEventListener("click", follow);
  return link;
}

/** @param {CodeRow} row */
function instructionCell(row) {
  const [, mnemonic, operands] = /^(\S*)\s*(.*)$/.exec(instructionText(row)) ?? ["", "", ""];
  return span(
    "",
    element("strong", {}, `${mnemonic.padEnd(6)} `),
    codeLink(operands, row.jumps === undefined ? undefined : () => followInstruction(row)),
    ...targetsOf(row).flatMap(({ label, follow }) => [" ", codeLink(`<${label}>`, follow)]),
  );
}

/** @param {CodeRow} row */
function wholeText(row) {
  const targets = targetsOf(row).map(({ label }) => ` <${label}>`);
  return `${instructionText(row)}${targets.join("")}`;
}

/** @param {Listing} listing @param {CodeRow[]} rows @returns {Column<CodeRow>[]} */
function codeColumns(listing, rows) {
  /** @param {string} title @param {(row: CodeRow) => string} text @returns {Column<CodeRow>} */
  const plain = (title, text) => ({
    title,
    width: widthOfTexts([...rows.map(text), `${title} `], "--code-font"),
    cell: (row) => span("muted", text(row)),
  });
  return [
    ...sampleColumns(listing),
    ...callColumns(),
    { ...plain("Address", (row) => row.address), numeric: true },
    ...(route.opcodes ? [plain("Opcodes", (row) => row.bytes)] : []),
    {
      ...plain("Instruction", (row) => `      ${wholeText(row)}`),
      grows: true,
      extra: true,
      cell: instructionCell,
    },
  ];
}

/**
 * The route's place; or the chosen function's code, or else a call of it; or the scope's hottest.
 * @returns {CodePlace & { remark?: string }}
 */
function codeToShow() {
  if (route.listing >= 0) return route;
  const profile = currentProfile();
  const elsewhere = () => ({ listing: heaviestListing() ?? -1, instruction: -1, level: 0 });
  if (route.frame < 0 || (route.scope && !profile.nodesOf(route.frame).length)) return elsewhere();
  const own = codeOfFrame(route.frame);
  if (own) return own;
  const call = codeOfHeaviest(profile.sitesOf("callee", route.frame));
  const missing = `The page has no code of ${report.frames[route.frame].short}; --annotate may.`;
  return { ...(call ?? elsewhere()), remark: call ? `${missing} It is called here.` : missing };
}

/** @type {CodePlace} */
let codeShown = { listing: -1, instruction: -1, level: 0 };

/** @returns {View} */
export function codeView() {
  const status = statusLine();
  const heading = element("h2", { class: "clip" });
  const remark = element("p", { class: "banner warn" });
  const source = new SourcePane(chooseLine, (level) => move({ level }));
  const back = button({ class: "button" }, () => history.back(), "\u2190 Back");
  const functions = chooser("Function", listingChoices(), (value) =>
    enterListing(Number(value), -1),
  );
  const syntax = chooser(
    "Syntax",
    [
      ["intel", "Intel"],
      ["att", "AT&T"],
    ],
    (value) => select({ syntax: value }),
  );
  const opcodes = element("input", { type: "checkbox" });
  /** @type {Grid<CodeRow>} */
  const grid = new Grid({
    label: "Disassembly",
    empty: "No code is embedded. The binaries were not found, or --no-code left it out.",
    rowHeight: 20,
    columns: [],
    selected: (row) => move({ instruction: row.index, level: source.levelFor(row) }),
    activated: followInstruction,
    pressed(_row, key) {
      if (key === "n" || key === "N") nextMatch(key === "N");
      return key === "n" || key === "N";
    },
    decorate(row, line) {
      const chosenLine = source.grid.current?.line ?? 0;
      line.classList.toggle("hot", row.sums !== null);
      line.classList.toggle("related", levelOfLine(row, source.file, chosenLine) >= 0);
      line.classList.toggle("match", row.match);
    },
  });
  functions.className = "listings";
  syntax.hidden = !report.listings.some(({ instructions }) => instructions.some(({ att }) => att));
  source.element.hidden = !embedsSource;
  opcodes.addEventListener("change", () => select({ opcodes: Number(opcodes.checked) }));

  /** @param {Partial<CodePlace>} change */
  function move(change) {
    select({ ...codeShown, ...change });
  }

  /** @param {number} file @param {number} line */
  function chooseLine(file, line) {
    const rows = grid.rows.filter((row) => levelOfLine(row, file, line) >= 0);
    const row = hottest(rows);
    if (row) move({ instruction: row.index, level: levelOfLine(row, file, line) });
  }

  /** @param {CodeRow[]} rows */
  function hottest(rows) {
    return heaviest(
      rows,
      ({ sums, sampledNs = 0 }) => sampledNs + (sums ? 1 + weightOf(sums, "total") : 0),
    );
  }

  /**
   * Among the instructions; if none matches, among the lines of source.
   * @param {boolean} backwards
   */
  function nextMatch(backwards) {
    const matches = currentSearch();
    const row = grid.rows[grid.findNext(({ match }) => match, backwards)];
    if (row && matches) {
      const level = row.places?.findIndex((place) => matches(sourceTextOf(place))) ?? -1;
      move({ instruction: row.index, level: level >= 0 ? level : source.levelFor(row) });
    } else {
      const line = source.grid.findNext(({ match }) => match, backwards);
      if (line >= 0) source.grid.choose(line, true);
    }
  }

  const load = whenChanged((/** @type {Listing} */ listing, ..._style) => {
    fill(heading, [
      listing.name,
      span("muted", `\u2003${listing.library}`),
      listing.cut ? span("warn", "\u2003Too long to show whole; --annotate has the rest") : null,
    ]);
    const rows = listing.instructions.map((each, index) => ({
      ...each,
      index,
      sums: callsAt(each),
      match: false,
    }));
    grid.setColumns(codeColumns(listing, rows));
    grid.setRows(rows);
  });

  const markMatches = whenChanged((/** @type {CodeRow[]} */ rows, _search) => {
    const matches = currentSearch();
    for (const row of rows) {
      const own = matches
        ? `${row.address} ${route.opcodes ? row.bytes : ""} ${wholeText(row)}`
        : "";
      const lines = row.places?.map(sourceTextOf) ?? [""];
      row.match = matches !== null && lines.some((line) => matches(`${own} ${line}`));
    }
  });

  function describeMatches() {
    const [instructions, lines] = [grid, source.grid].map(
      (/** @type {{ rows: { match: boolean }[] }} */ { rows }) =>
        rows.filter((row) => row.match).length,
    );
    const inSource = embedsSource ? `, ${formatPlural(lines, "line")}` : "";
    return `Matches: ${formatPlural(instructions, "instruction")}${inSource}`;
  }

  function show() {
    const place = codeToShow();
    const listing = report.listings[place.listing];
    remark.hidden = !place.remark || !listing;
    if (!listing) return;
    remark.textContent = place.remark ?? "";
    back.disabled = !canGoBack();
    functions.value = String(place.listing);
    syntax.value = route.syntax === "att" ? "att" : "intel";
    opcodes.checked = Boolean(route.opcodes);
    load(listing, currentProfile(), route.syntax, route.opcodes);
    markMatches(grid.rows, route.search);
    const row = grid.rows[place.instruction] ?? hottest(grid.rows);
    codeShown = { listing: place.listing, instruction: row.index, level: place.level };
    source.show(listing, row, place.level);
    grid.reveal(row.index);
    status.textContent = currentSearch() ? describeMatches() : "";
  }

  const controls = controlBar(
    back,
    functions,
    searchField("Search code"),
    syntax,
    element("label", {}, opcodes, "Opcodes"),
    status,
  );
  controls.hidden = heading.hidden = !report.listings.length;
  return {
    name: "code",
    title: "Code",
    element: element(
      "div",
      { class: "code" },
      controls,
      remark,
      element(
        "div",
        { class: "panes" },
        element("section", {}, heading, grid.element),
        source.element,
      ),
    ),
    show,
    pane: {
      element: grid.element,
      pressed: (key) => grid.pressed(key),
      enter() {
        grid.element.focus();
        nextMatch(false);
      },
    },
  };
}
