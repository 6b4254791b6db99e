// The figures that tables, trees and the side panel have in common.

const TIMES = {
  self: { title: "Self", help: "Time in the function, without the profiled calls that it made" },
  total: { title: "Total", help: "Time with nested calls; recursion counts once" },
  mean: { title: "Mean", help: "The mean duration of a call" },
  min: { title: "Min", help: "The shortest call" },
  p50: { title: "p50", help: "Half of the calls took at most this long" },
  p90: { title: "p90", help: "90% of the calls took at most this long" },
  p99: { title: "p99", help: "99% of the calls took at most this long" },
  max: { title: "Max", help: "The longest call" },
};

/**
 * @template {keyof typeof TIMES} Time
 * @param {Time[]} times
 * @returns {Column<Record<Time, number | null> & { estimated: boolean }>[]}
 */
function timeColumns(...times) {
  return (report.timed ? times : []).map((time) => ({
    title: TIMES[time].title,
    help: TIMES[time].help,
    width: 76,
    numeric: true,
    cell: (row) => timeText(row[time], row.estimated),
    key: (row) => row[time],
  }));
}

/** @returns {Column<{ calls: number }>} */
function callsColumn() {
  return {
    title: "Calls",
    width: 100,
    numeric: true,
    cell: (row) => formatCount(row.calls),
    key: (row) => row.calls,
  };
}

/** @returns {Column<{ frame: number }>} */
function libraryColumn() {
  /** @param {{ frame: number }} row */
  const key = (row) => report.frames[row.frame].library;
  return {
    title: "Library",
    width: 130,
    key,
    cell: (row) => element("span", { class: "muted", title: key(row) }, key(row)),
  };
}

/** @param {"total" | "self"} time @returns {Column<Sums | Figures>} */
function shareColumn(time) {
  return {
    title: "Share",
    width: 116,
    numeric: true,
    help: report.timed ? `${TIMES[time].title} time as a share of the run's` : "Share of all calls",
    cell: (row) =>
      report.timed && row[time] === null
        ? timeText(null)
        : shareBar(weightOf(row, time), currentProfile().whole),
    key: (row) => weightOf(row, time),
  };
}

/**
 * A column's width in pixels.
 * @param {number} characters
 */
function widthOfText(characters) {
  return characters * 7.5 + 16;
}
