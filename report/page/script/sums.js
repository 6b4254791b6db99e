// The figures of a set of calls. One that was not measured is null.

import { report, waitsAreUnranked } from "./report.js";

// As in data.c.
const FLAG_TIMED = 1;
const FLAG_ESTIMATED = 2;
const FLAG_RECURSIVE = 4;
const FLAG_SPLIT = 8;
const FLAG_SIZED = 16;
const FLAG_FALLIBLE = 32;
const FLAG_CALLS_SHARED = 64;

export class Sums {
  calls = 0;
  /** @type {number | null} */
  total = null;
  /** @type {number | null} */
  self = null;
  /** @type {number | null} */
  wait = null;
  /** @type {number | null} */
  faults = null;
  /** @type {number | null} */
  bytes = null;
  /** @type {number | null} */
  errors = null;
  /** The part of `wait` that the ranking leaves out. */
  unranked = 0;
  estimated = false;
  recursive = false;
  /** The calls were shared among their callers as the samples were. */
  callsEstimated = false;

  /**
   * Takes what data_write_sums wrote, and returns where that ends.
   * @param {number[]} fields
   * @param {number} at
   * @param {number} frame
   */
  read(fields, at, frame) {
    const flags = fields[at++];
    this.calls = fields[at++];
    this.total = flags & FLAG_TIMED ? fields[at++] : null;
    this.self = flags & FLAG_TIMED ? fields[at++] : null;
    this.wait = flags & FLAG_SPLIT ? fields[at++] : null;
    this.faults = flags & FLAG_SPLIT ? fields[at++] : null;
    this.bytes = flags & FLAG_SIZED ? fields[at++] : null;
    this.errors = flags & FLAG_FALLIBLE ? fields[at++] : null;
    this.unranked = waitsAreUnranked(frame) ? (this.wait ?? 0) : 0;
    this.estimated = Boolean(flags & FLAG_ESTIMATED);
    this.recursive = Boolean(flags & FLAG_RECURSIVE);
    this.callsEstimated = Boolean(flags & FLAG_CALLS_SHARED);
    return at;
  }

  /** The part of its self time that was spent on a processor. */
  get cpu() {
    return this.self === null || this.wait === null ? null : Math.max(0, this.self - this.wait);
  }

  /** @param {Sums} other */
  add(other) {
    this.calls += other.calls;
    this.total = sumOf(this.total, other.total);
    this.self = sumOf(this.self, other.self);
    this.wait = sumOf(this.wait, other.wait);
    this.faults = sumOf(this.faults, other.faults);
    this.bytes = sumOf(this.bytes, other.bytes);
    this.errors = sumOf(this.errors, other.errors);
    this.unranked += other.unranked;
    this.estimated ||= other.estimated;
    this.recursive ||= other.recursive;
    this.callsEstimated ||= other.callsEstimated;
    return this;
  }
}

/** One function's figures within a scope, the same as its CSV row. */
export class Figures extends Sums {
  /** @param {number[]} fields as write_figures in scopes.c wrote them */
  constructor(fields) {
    super();
    const [unfinished, mean, min, max, p50, p90, p99, ...latency] = fields.slice(
      this.read(fields, 1, fields[0]),
    );
    this.frame = fields[0];
    this.unfinished = unfinished;
    this.mean = mean ?? null;
    this.min = min ?? null;
    this.max = max ?? null;
    this.p50 = p50 ?? null;
    this.p90 = p90 ?? null;
    this.p99 = p99 ?? null;
    /** Pairs of ns and calls, by rising ns. */
    this.latency = latency;
  }
}

/** @param {number | null} a @param {number | null} b */
export function sumOf(a, b) {
  return b === null ? a : (a ?? 0) + b;
}

/** @template Key @param {Map<Key, Sums>} groups @param {Key} key @param {Sums} sums */
export function addToGroup(groups, key, sums) {
  groups.set(key, (groups.get(key) ?? new Sums()).add(sums));
}

/**
 * What the page ranks by: time, less some or all waits, or calls where nothing was timed.
 * @param {Sums} sums
 * @param {"total" | "self"} time
 */
export function weightOf(sums, time) {
  if (!report.timed) return sums.calls;
  return Math.max(0, (sums[time] ?? 0) - sums.unranked);
}

/** @template Key @param {Iterable<[Key, Sums]>} groups @param {"total" | "self"} time */
export function heaviestFirst(groups, time) {
  return [...groups].sort(
    ([, a], [, b]) => weightOf(b, time) - weightOf(a, time) || b.calls - a.calls,
  );
}

/**
 * The first of those that weigh most.
 * @template Item
 * @param {Iterable<Item>} items
 * @param {(item: Item) => number} weigh
 */
export function heaviest(items, weigh) {
  let found;
  let most = -Infinity;
  for (const item of items) {
    const weight = weigh(item);
    if (weight > most) [found, most] = [item, weight];
  }
  return found;
}
