// Finds the embedded code of a function or of a call site.

import { figureColumns } from "./columns.js";
import { element } from "./dom.js";
import { formatCount, formatShare, formatTime } from "./format.js";
import { widthOfTexts } from "./grid_layout.js";
import { report } from "./report.js";
import { navigate } from "./route.js";
import { currentProfile } from "./scope_profile.js";
import { Sums, addToGroup, heaviest, heaviestFirst, weightOf } from "./sums.js";

/** @typedef {{ listing: number, instruction: number, level: number }} CodePlace */

/** @type {Map<number, number>} */
export const listingOfFrame = new Map();
/** @type {Set<number>} */
const codeIsSampled = new Set();
/** @type {Map<number, CodePlace>} */
export const codeOfSite = new Map();

report.listings.forEach(({ frames, instructions }, listing) => {
  for (const frame of frames) if (!listingOfFrame.has(frame)) listingOfFrame.set(frame, listing);
  instructions.forEach(({ sites = [], places = [], sampledIn = [] }, instruction) => {
    for (const frame of sampledIn) codeIsSampled.add(frame);
    for (const site of sites) {
      const lines = places.map(([file, line]) => `${report.files[file].path}:${line}`);
      const level = Math.max(0, lines.lastIndexOf(report.sites[site].place));
      codeOfSite.set(site, { listing, instruction, level });
    }
  });
});

/**
 * The heaviest of those sites whose code is embedded.
 * @param {Map<number, Sums>} sites
 */
export function codeOfHeaviest(sites) {
  const found = heaviestFirst(sites, "total").find(([site]) => codeOfSite.has(site));
  return found && codeOfSite.get(found[0]);
}

/**
 * The instruction where samples found a function most.
 * @param {number} frame
 * @returns {CodePlace | undefined}
 */
function hottestCodeOf(frame) {
  const found = report.listings.flatMap(({ instructions }, listing) =>
    instructions.flatMap((row, instruction) =>
      row.sampledIn?.includes(frame) ? [{ row, listing, instruction }] : [],
    ),
  );
  const hottest = heaviest(found, ({ row }) => row.sampledNs ?? 0);
  if (!hottest) return undefined;
  const names = hottest.row.places?.map((place) => report.names[place[2]]) ?? [];
  const level = Math.max(0, names.lastIndexOf(report.frames[frame].short));
  return { listing: hottest.listing, instruction: hottest.instruction, level };
}

/**
 * A function's own listing, or else the place where it was inlined.
 * @param {number} frame
 * @returns {CodePlace | undefined}
 */
export function codeOfFrame(frame) {
  const listing = listingOfFrame.get(frame);
  if (listing !== undefined) return { listing, instruction: -1, level: 0 };
  return hottestCodeOf(frame) ?? codeOfHeaviest(currentProfile().sitesOf("caller", frame));
}

/** @param {number} frame */
export function openCodeOf(frame) {
  navigate({ view: "code", frame, listing: -1, instruction: -1, level: 0 });
}

/** @param {number} site */
export function openSite(site) {
  navigate({ view: "code", frame: report.sites[site].caller, ...codeOfSite.get(site) });
}

/**
 * The calls that an instruction made in the scope, by the function that it called.
 * @param {Instruction} instruction
 */
export function calleesAt({ sites = [], onward = [] }) {
  /** @type {Map<number, Sums>} */
  const callees = new Map();
  for (const site of [...sites, ...onward]) {
    const sums = currentProfile().sites.get(site);
    const { caller, callee } = report.sites[site];
    if (sums) addToGroup(callees, sites.includes(site) ? callee : caller, sums);
  }
  return callees;
}

/**
 * Their sum, or null if it made none.
 * @param {Instruction} instruction
 */
export function callsAt(instruction) {
  const all = instruction.sites || instruction.onward ? [...calleesAt(instruction).values()] : [];
  return all.length ? all.reduce((sum, sums) => sum.add(sums)) : null;
}

/** The listing where the scope spent most, in the function itself and in those that it called. */
export function heaviestListing() {
  const { figures, processor } = currentProfile();
  const busiest = heaviest(
    [...processor].filter(([frame]) => codeIsSampled.has(frame)),
    ([, ns]) => ns,
  );
  if (busiest) return codeOfFrame(busiest[0])?.listing;
  /** @param {Sums | null | undefined} sums */
  const weigh = (sums) => (sums ? 1 + weightOf(sums, "self") : 0);
  return heaviest(report.listings.keys(), (index) => {
    const { frames, instructions } = report.listings[index];
    const all = [...frames.map((frame) => figures.get(frame)), ...instructions.map(callsAt)];
    return all.reduce((sum, sums) => sum + weigh(sums), 0);
  });
}

/**
 * Each listing's index and a label that no other has, in the order of the alphabet.
 * @returns {[string, string][]}
 */
export function listingChoices() {
  const choices = report.listings.map((listing, index) => ({
    listing,
    index,
    label: listing.name,
  }));
  /** @type {((listing: Listing, label: string) => string)[]} */
  const longerLabels = [
    ({ signature }) => signature,
    ({ library }, label) => `${label} in ${library}`,
    ({ instructions }, label) => `${label} at 0x${instructions[0].address}`,
  ];
  for (const lengthen of longerLabels) {
    /** @type {Map<string, number>} */
    const uses = new Map();
    for (const { label } of choices) uses.set(label, (uses.get(label) ?? 0) + 1);
    for (const choice of choices)
      if (uses.get(choice.label) !== 1) choice.label = lengthen(choice.listing, choice.label);
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  return choices
    .sort((a, b) => compare(a.label, b.label))
    .map(({ index, label }) => [String(index), label]);
}

/**
 * A column only if samples hit the listing.
 * @param {Listing} listing
 * @returns {Column<{ sampledNs?: number }>[]}
 */
export function sampleColumns({ sampledNs: whole }) {
  /** @type {Column<{ sampledNs?: number }>} */
  const column = {
    title: "Share",
    help: `Of the ${formatTime(whole)} that samples found in this function, in all processes`,
    width: widthOfTexts(["100.0%"], "--code-font"),
    numeric: true,
    cell({ sampledNs }) {
      if (!sampledNs) return null;
      const title = `${formatCount(sampledNs)} ns`;
      const heat = sampledNs > whole / 20 ? "bad" : "";
      return element("span", { class: heat, title }, formatShare(sampledNs, whole));
    },
  };
  return whole ? [column] : [];
}

/** @returns {Column<{ sums: Sums | null }>[]} */
export function callColumns() {
  return figureColumns(["calls", "total"]).map((column) => ({
    title: column.title === "Calls" ? "Calls" : "Time",
    help: "Of the calls that were made here",
    width: column.width,
    numeric: true,
    cell: ({ sums }) => sums && column.cell(sums),
  }));
}
