// The embedded data, as emit/html and cli/html write it. An index of -1 means none.

/**
 * A profiled function, or code that called one.
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} short
 * @property {string} mangled
 * @property {string} library
 */

/**
 * @typedef {object} Site
 * @property {number} caller a frame
 * @property {number} callee a frame
 * @property {string} place "path:line", an address, or ""
 * @property {string} route "" for a plain call
 */

/**
 * One function's figures within a scope, the same as its CSV row.
 * @typedef {object} Figures
 * @property {number} frame
 * @property {number} calls
 * @property {number | null} total
 * @property {number | null} self
 * @property {number | null} mean
 * @property {number | null} min
 * @property {number | null} p50
 * @property {number | null} p90
 * @property {number | null} p99
 * @property {number | null} max
 * @property {boolean} estimated
 * @property {number} unfinished
 * @property {number[]} latency pairs of ns and calls, by rising ns
 */

/**
 * A choice of the filter: everything, a program, a process or a thread. Each follows its parent.
 * @typedef {object} Scope
 * @property {string} label
 * @property {number} parent
 * @property {boolean} isThread
 * @property {number[]} threads
 * @property {number} activeNs
 * @property {number} overheadNs
 * @property {number[][]} functions see decodeFigures
 */

/**
 * @typedef {object} Instruction
 * @property {string} address
 * @property {string} bytes
 * @property {string} intel
 * @property {string} [att] where it differs
 * @property {string} [target] the name of the function that it leads to
 * @property {number} [enters] that function's listing
 * @property {number} [jumps] an instruction of this listing
 * @property {number[]} [sites]
 * @property {Place[]} [places] its source line, then those of what was inlined there
 */

/**
 * @typedef {object} Listing
 * @property {string} name
 * @property {string} library
 * @property {boolean} cut
 * @property {number[]} frames those that it holds the code of
 * @property {Instruction[]} instructions
 */

/** @typedef {{ name: string, mangled: string, object: string, cause: string }} Unseen */
/** @typedef {[number, number]} Place a file and a line */
/** @typedef {{ path: string, lines: [number, string][] }} SourceFile */
/** @typedef {{ text: string, key: number | string | null, tone: string }} TableCell */
/** @typedef {{ columns: { title: string, numeric: boolean }[], rows: TableCell[][] }} Table */

/**
 * @typedef {object} Comparison
 * @property {string} verdict
 * @property {string} tone
 * @property {string[]} remarks
 * @property {Table} table
 */

/**
 * @typedef {object} Report
 * @property {string} generator
 * @property {string} program
 * @property {boolean} timed
 * @property {number} wallNs
 * @property {[string, string][]} facts
 * @property {string[]} notices
 * @property {Unseen[]} unseen
 * @property {Frame[]} frames
 * @property {Site[]} sites
 * @property {Scope[]} scopes
 * @property {number[]} nodes see tree.js
 * @property {number[]} contexts see tree.js
 * @property {Listing[]} listings
 * @property {SourceFile[]} files
 * @property {Comparison | null} comparison
 */

/** @type {Report} */
const report = JSON.parse(byId("data").textContent ?? "");
const embedsSource = report.files.length > 0;

const FLAG_TIMED = 1;
const FLAG_ESTIMATED = 2;

/** @param {number[]} fields @returns {Figures} */
function decodeFigures([frame, calls, total, self, flags, unfinished, ...durations]) {
  const [mean = null, min = null, max = null, p50 = null, p90 = null, p99 = null, ...latency] =
    durations;
  const timed = flags & FLAG_TIMED;
  return {
    frame,
    calls,
    total: timed ? total : null,
    self: timed ? self : null,
    mean,
    min,
    p50,
    p90,
    p99,
    max,
    estimated: Boolean(flags & FLAG_ESTIMATED),
    unfinished,
    latency,
  };
}

/** Sums that every view shows. */
class Sums {
  constructor() {
    this.calls = 0;
    /** @type {number | null} */
    this.total = null;
    /** @type {number | null} */
    this.self = null;
    this.estimated = false;
  }

  /** @param {Sums | Figures} other */
  add(other) {
    this.calls += other.calls;
    if (other.total !== null) this.total = (this.total ?? 0) + other.total;
    if (other.self !== null) this.self = (this.self ?? 0) + other.self;
    this.estimated = this.estimated || other.estimated;
    return this;
  }
}

/** @template Key @param {Map<Key, Sums>} groups @param {Key} key @param {Sums | Figures} sums */
function addToGroup(groups, key, sums) {
  groups.set(key, (groups.get(key) ?? new Sums()).add(sums));
}

/**
 * Time, or calls where nothing was timed.
 * @param {Sums | Figures} sums
 * @param {"total" | "self"} time
 */
function weightOf(sums, time) {
  return report.timed ? (sums[time] ?? 0) : sums.calls;
}

/** @template Key @param {Map<Key, Sums>} groups @param {"total" | "self"} time */
function heaviestFirst(groups, time) {
  return [...groups].sort(
    ([, a], [, b]) => weightOf(b, time) - weightOf(a, time) || b.calls - a.calls,
  );
}

/**
 * A flag for each frame.
 * @param {Search} search
 */
function matchingFrames(search) {
  return report.frames.map((frame) =>
    search.matches(`${frame.name} ${frame.mangled} ${frame.library}`),
  );
}

/**
 * Long C++ names lose their parameters; the tooltip has them.
 * @param {number} index
 */
function frameLabel(index) {
  const frame = report.frames[index];
  return element("span", { title: frame.name }, frame.name.length > 48 ? frame.short : frame.name);
}
