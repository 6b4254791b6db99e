// Finds the embedded code of a function or of a call site.

/** @type {Map<number, number>} */
const listingOfFrame = new Map();
/** @type {Map<number, { listing: number, instruction: number }>} */
const codeOfSite = new Map();

report.listings.forEach(({ frames, instructions }, listing) => {
  for (const frame of frames) if (!listingOfFrame.has(frame)) listingOfFrame.set(frame, listing);
  instructions.forEach(({ sites }, instruction) => {
    for (const site of sites ?? []) codeOfSite.set(site, { listing, instruction });
  });
});

/** @param {number} frame */
function openCodeOf(frame) {
  const listing = listingOfFrame.get(frame);
  if (listing !== undefined) navigate({ view: VIEW.code, listing, instruction: -1 });
}

/**
 * The calls that some instructions made in the scope, or null.
 * @param {Instruction[]} instructions
 */
function callsFrom(instructions) {
  const { sites } = currentProfile();
  /** @type {Sums | null} */
  let sums = null;
  for (const instruction of instructions) {
    for (const site of instruction.sites ?? []) {
      const found = sites.get(site);
      if (found) sums = (sums ?? new Sums()).add(found);
    }
  }
  return sums;
}

/** @returns {Column<{ sums: Sums | null }>[]} */
function callColumns() {
  return [
    {
      title: "Calls",
      width: 92,
      numeric: true,
      cell: ({ sums }) => sums && formatCount(sums.calls),
    },
    ...timeColumns("total").map((column) => ({
      title: "Time",
      width: column.width,
      numeric: true,
      cell: (/** @type {{ sums: Sums | null }} */ { sums }) => sums && column.cell(sums),
    })),
  ];
}
