// The data that report/page/*.c writes, where an index of -1 means none, and what views share.

/** A profiled function, or code that called one. */
interface Frame {
  name: string;
  short: string;
  mangled: string;
  library: string;
  /** Some of its calls may have gone uncounted. */
  undercounted?: boolean;
  /** What it does with its bytes: "allocated", "copied", "read" or "written". */
  bytesAre?: string;
}

interface Site {
  /** Frames. */
  caller: number;
  callee: number;
  /** "path:line", an address, or "". */
  place: string;
  /** "" for a plain call. */
  route: string;
}

/** What shares are shares of, and the profiler's cost beside it. */
interface Whole {
  ns: number;
  overheadNs: number;
}

/** A choice of the filter: everything, a program, a process or a thread. Each follows its parent. */
interface Scope {
  label: string;
  parent: number;
  isThread: boolean;
  threads: number[];
  /** For the table of calls, the trees, and the processor's time. */
  counted: Whole;
  tree: Whole;
  charged: Whole;
  /** See Figures in sums.js. */
  functions: number[][];
  /** Frames and their processor time, as --cpu has them. */
  processor: [number, number][];
}

/** A file, a line, and the function that the line is in, as an index into the report's names. */
type Place = [number, number, number];

interface Instruction {
  address: string;
  bytes: string;
  intel: string;
  /** Where it differs. */
  att?: string;
  /** The name of the function that it leads to, and that function's listing. */
  target?: string;
  enters?: number;
  /** An instruction of this listing. */
  jumps?: number;
  sites?: number[];
  /** Sites from which the function that it called jumped on. */
  onward?: number[];
  /** Its source line, then those of what was inlined there. */
  places?: Place[];
  /** Of the samples that hit it, in all processes, and the frames that they were in. */
  sampledNs?: number;
  sampledIn?: number[];
}

interface Listing {
  name: string;
  signature: string;
  library: string;
  cut: boolean;
  sampledNs: number;
  /** Those whose own code this is. */
  frames: number[];
  instructions: Instruction[];
}

interface Unseen {
  name: string;
  mangled: string;
  object: string;
  cause: string;
}

interface TableCell {
  text: string;
  /** What it is sorted by. */
  key: number | string | null;
  tone: string;
  /** What it links to. */
  frame?: number;
  site?: number;
  codeOf?: number;
}

interface Comparison {
  callsFailed: boolean;
  bytesFailed: boolean;
  verdict: string;
  tone: string;
  remarks: string[];
  columns: { title: string; numeric: boolean }[];
  rows: TableCell[][];
}

/** A frame, how long it waited, and its calls. */
type Wait = [number, number, number];

interface Answer {
  peakBytes: number;
  waitsLead: boolean;
  delays: Wait[];
  parked: Wait[];
  hottestLines: [number, string][];
  remarks: string[];
}

interface SlowCall {
  site: number;
  thread: number;
  /** Indexes into the time line's lists. */
  lane: number;
  callers: number;
  start: number;
  duration: number;
  /** "ran", "waited", "idle" or "". */
  state: string;
  estimated: boolean;
  unfinished: boolean;
}

interface Timeline {
  calls: SlowCall[];
  lanes: string[];
  callers: string[];
}

interface ProfileReport {
  generator: string;
  program: string;
  timed: boolean;
  /** Whether the tree has sampled code in it. */
  sampled: boolean;
  runs: number;
  calls: number;
  wallNs: number;
  facts: [string, string][];
  notices: string[];
  unseen: Unseen[];
  frames: Frame[];
  sites: Site[];
  scopes: Scope[];
  /** See scope_profile.js for both. */
  nodes: number[];
  contexts: number[];
  listings: Listing[];
  names: string[];
  files: { path: string; lines: [number, string][] }[];
  comparison: Comparison | null;
  answer: Answer | null;
  /** See flame_sources.js for both. */
  processorTree: { nodes: number[]; times: number[] } | null;
  differences: Record<"counted" | "stacks" | "charged", number[] | null>;
  timeline: Timeline;
}

type Child = Node | string | null;

interface Column<Row> {
  title: string;
  /** In pixels; the least, if it grows. */
  width: number;
  cell(row: Row): Child;
  grows?: boolean;
  numeric?: boolean;
  /** Stays in view when the table is scrolled sideways. */
  pinned?: boolean;
  help?: string;
  /** Makes the column sortable. */
  key?(row: Row): number | string | null;
  /** When room is short, the columns with the highest number go first; the others stay. */
  expendable?: number;
  /** It gets no room at the cost of another column, and is reached by scrolling. */
  extra?: boolean;
}

/** The part of a view that the keyboard moves in. */
interface Pane {
  element: HTMLElement;
  /** Returns whether it used the key. */
  pressed(key: string): boolean;
  /** Takes the keyboard from the search field, and goes to the first result. */
  enter(): void;
}

interface View {
  /** In the address. */
  name: string;
  title: string;
  element: HTMLElement;
  /** Called whenever the route changes. */
  show(): void;
  readonly pane?: Pane;
  hasDetails?: boolean;
}
