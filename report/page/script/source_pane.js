// The source of the selected instruction. Inlined code has several places, from the function's own
// line inwards; the heading switches between their files.

/**
 * A line of 0 stands for lines left out.
 * @typedef {{ line: number, text: string, sums: Sums | null }} SourceRow
 */

/**
 * Wide enough for the longest line.
 * @param {SourceRow[]} rows
 * @returns {Column<SourceRow>[]}
 */
function sourceColumns(rows) {
  const longest = rows.reduce((most, row) => Math.max(most, row.text.length), 10);
  return [
    ...callColumns().slice(-1),
    {
      title: "Line",
      width: 52,
      numeric: true,
      cell: (row) => span("muted", String(row.line || "\u22ee")),
    },
    { title: "Source", width: widthOfText(longest), grows: true, cell: (row) => row.text },
  ];
}

class SourcePane {
  /** @param {(place: Place) => void} chosen @param {Search} search */
  constructor(chosen, search) {
    this.file = -1;
    /** @type {Listing | null} */
    this.listing = null;
    this.heading = element("h2", { class: "clip" });
    /** @type {Grid<SourceRow>} */
    this.grid = new Grid({
      label: "Source",
      empty: "No source for this instruction. Build with -g, or give --source-dir or --debug-dir.",
      rowHeight: 20,
      columns: sourceColumns([]),
      selected: (row) => chosen([this.file, row.line]),
      decorate(row, line) {
        line.classList.toggle("hot", row.sums !== null);
        line.classList.toggle("match", search.active && search.matches(row.text));
      },
    });
    this.element = element("section", {}, this.heading, this.grid.element);
  }

  /**
   * Stays on the line, or else in the file, that it shows, if the instruction has a place there.
   * @param {Listing} listing
   * @param {Instruction} instruction
   */
  follow(listing, { places = [] }) {
    const here = listing === this.listing ? places.filter(([file]) => file === this.file) : [];
    const place = here.find(([, line]) => line === this.grid.current?.line) ?? here[0] ?? places[0];
    this.show(listing, places, place);
  }

  /** @param {Listing} listing @param {Place[]} places @param {Place | undefined} place */
  show(listing, places, place) {
    const [file, line] = place ?? [-1, 0];
    if (listing !== this.listing || file !== this.file) {
      this.listing = listing;
      this.file = file;
      const rows = this.rowsOf(listing, file);
      this.grid.setColumns(sourceColumns(rows));
      this.grid.setRows(rows);
    }
    if (place)
      this.grid.moveTo(
        this.grid.rows.findIndex((row) => row.line === line),
        true,
      );
    const crumbs = places.flatMap((other, depth) => {
      const { path } = report.files[other[0]];
      const choose = () => {
        this.show(listing, places, other);
        this.grid.element.focus();
      };
      return [
        depth ? span("muted", " \u203a ") : null,
        button(
          { class: other === place ? "" : "link", title: path },
          choose,
          `${fileName(path)}:${other[1]}`,
        ),
      ];
    });
    fill(this.heading, places.length ? crumbs : ["Source"]);
  }

  /** @param {Listing} listing @param {number} file */
  rowsOf(listing, file) {
    const calls = listing.instructions.filter((each) => each.sites);
    /** @type {SourceRow[]} */
    const rows = [];
    for (const [line, text] of report.files[file]?.lines ?? []) {
      if (rows.length && rows[rows.length - 1].line !== line - 1)
        rows.push({ line: 0, text: "", sums: null });
      rows.push({
        line,
        text,
        sums: callsFrom(calls.filter((each) => comesFrom(each, [file, line]))),
      });
    }
    return rows;
  }
}

/** @param {Instruction} instruction @param {Place} place */
function comesFrom({ places = [] }, [file, line]) {
  return places.some((place) => place[0] === file && place[1] === line);
}

/**
 * Its line in the function itself.
 * @param {Instruction} instruction
 */
function sourceTextOf({ places = [] }) {
  const [file, line] = places[0] ?? [-1, 0];
  return report.files[file]?.lines.find(([number]) => number === line)?.[1] ?? "";
}
