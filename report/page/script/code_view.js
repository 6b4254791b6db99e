// Disassembly beside source, with each call's figures at its instruction.

/** @typedef {Instruction & { index: number, sums: Sums | null }} CodeRow */

/** @returns {View} */
function codeView() {
  /** @type {Listing | null} */
  let shown = null;
  const status = statusLine();
  const heading = element("h2", { class: "clip" });
  const search = new Search("Search code", searchChanged, nextMatch);
  const source = new SourcePane(chooseLine, search);
  const back = button({ class: "button" }, () => history.back(), "\u2190 Back");
  const functions = chooser(
    "Function",
    report.listings.map(({ name }, index) => [String(index), name]),
    () => navigate({ listing: Number(functions.value), instruction: -1 }),
  );
  const syntax = chooser(
    "Syntax",
    [
      ["intel", "Intel"],
      ["att", "AT&T"],
    ],
    () => grid.redraw(),
  );
  const opcodes = element("input", { type: "checkbox" });
  /** @type {Grid<CodeRow>} */
  const grid = new Grid({
    label: "Disassembly",
    empty: "No code is embedded. The binaries were not found, or --no-code left it out.",
    rowHeight: 20,
    columns: columns(),
    selected: (row) => select({ instruction: row.index }),
    activated: follow,
    pressed(_row, key) {
      if (key === "n" || key === "N") nextMatch(key === "N");
      return key === "n" || key === "N";
    },
    decorate(row, line) {
      const at = source.grid.current;
      line.classList.toggle("hot", row.sums !== null);
      line.classList.toggle("related", at !== undefined && comesFrom(row, [source.file, at.line]));
      line.classList.toggle("match", isMatch(row));
    },
  });
  functions.className = "listings";
  syntax.hidden = !report.listings.some(({ instructions }) => instructions.some(({ att }) => att));
  source.element.hidden = !embedsSource;
  opcodes.addEventListener("change", () => grid.setColumns(columns()));

  /** @returns {Column<CodeRow>[]} */
  function columns() {
    /** @type {Column<CodeRow>} */
    const bytes = {
      title: "Opcodes",
      width: 170,
      cell: (row) => element("span", { class: "muted", title: row.bytes }, row.bytes),
    };
    return [
      ...callColumns(),
      { title: "Address", width: 84, numeric: true, cell: (row) => span("muted", row.address) },
      ...(opcodes.checked ? [bytes] : []),
      { title: "Instruction", width: 260, grows: true, cell: instructionCell },
    ];
  }

  /** @param {Instruction} row */
  function textOf(row) {
    return (syntax.value === "att" && row.att) || row.intel;
  }

  /** @param {CodeRow} row */
  function instructionCell(row) {
    const [, mnemonic, operands] = /^(\S*)\s*(.*)$/.exec(textOf(row)) ?? ["", "", ""];
    const leads = row.enters !== undefined || row.jumps !== undefined;
    const rest = element(
      "span",
      { class: leads ? "link" : "", title: row.target ?? "" },
      operands,
      row.target ? ` <${row.target}>` : null,
    );
    if (leads) rest.addEventListener("click", () => follow(row));
    return span("", element("strong", {}, `${mnemonic.padEnd(6)} `), rest);
  }

  /** @param {CodeRow} row */
  function follow({ enters, jumps }) {
    if (enters !== undefined) navigate({ listing: enters, instruction: 0 });
    else if (jumps !== undefined) navigate({ instruction: jumps });
  }

  /** @param {Place} place */
  function chooseLine(place) {
    const rows = grid.rows.filter((row) => comesFrom(row, place));
    const row = rows.find(({ sums }) => sums) ?? rows[0];
    if (row) select({ instruction: row.index });
  }

  /** @param {CodeRow} row */
  function isMatch(row) {
    return (
      search.active &&
      search.matches(
        `${row.address} ${opcodes.checked ? row.bytes : ""} ${textOf(row)} ${row.target ?? ""} ${sourceTextOf(row)}`,
      )
    );
  }

  /** @param {boolean} backwards */
  function nextMatch(backwards) {
    grid.chooseNext(isMatch, backwards);
  }

  function searchChanged() {
    status.textContent = search.active
      ? formatPlural(grid.rows.filter(isMatch).length, "match", "matches")
      : "";
    grid.draw();
    source.grid.draw();
  }

  function hottest() {
    /** @param {CodeRow} row */
    const heat = ({ sums }) => (sums ? 1 + weightOf(sums, "total") : 0);
    return grid.rows.reduce((a, b) => (heat(b) > heat(a) ? b : a)).index;
  }

  function show() {
    const listing = report.listings[route.listing];
    back.disabled = !canGoBack();
    if (!listing) return;
    if (listing !== shown) {
      shown = listing;
      functions.value = String(route.listing);
      fill(heading, [
        listing.name,
        span("muted", `\u2003${listing.library}`),
        listing.cut ? span("warn", "\u2003Too long to show whole; --annotate has the rest") : null,
      ]);
      grid.setRows(
        listing.instructions.map((each, index) => ({ ...each, index, sums: callsFrom([each]) })),
      );
      searchChanged();
    }
    const moved = route.instruction < 0 || route.instruction !== grid.cursor;
    grid.moveTo(route.instruction < 0 ? hottest() : route.instruction, moved);
    source.follow(listing, grid.rows[grid.cursor]);
    grid.draw();
  }

  const controls = controlBar(
    back,
    functions,
    search.input,
    syntax,
    element("label", {}, opcodes, "Opcodes"),
    status,
  );
  controls.hidden = heading.hidden = !report.listings.length;
  return {
    title: "Code",
    element: element(
      "div",
      { class: "code" },
      controls,
      element(
        "div",
        { class: "panes" },
        element("section", {}, heading, grid.element),
        source.element,
      ),
    ),
    load() {
      shown = source.listing = null;
    },
    show,
    focus: () => grid.element.focus(),
  };
}
