// The call tree, and the sums of its nodes and of the call sites within one scope.

import { report } from "./report.js";
import { route } from "./route.js";
import { Figures, Sums, addToGroup, heaviest, sumOf, weightOf } from "./sums.js";

// As in call_tree.c.
const NODE_FIELDS = 3; // parent, frame, kind
const KIND_PROFILED = 1;
const KIND_UNCOUNTED = 2;

export class TreeNode {
  /**
   * Those with calls in the scope.
   * @type {TreeNode[]}
   */
  children = [];
  /** Its contexts' sums, which count a recursive function's time once. */
  own = new Sums();
  /** Its own figures and its descendants'. `total` has the time of calls that a filter hid, too. */
  below = new Sums();

  /** @param {number} id @param {TreeNode | null} parent @param {number} frame @param {number} kind */
  constructor(id, parent, frame, kind) {
    this.id = id;
    this.parent = parent;
    /** -1 at the root. */
    this.frame = frame;
    /** False for code that only made the calls below it. */
    this.profiled = kind === KIND_PROFILED;
    /** A profiled function, where it was entered in a way that is not counted. */
    this.uncounted = kind === KIND_UNCOUNTED;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
  }
}

export class ScopeProfile {
  /**
   * Parents come first.
   * @type {TreeNode[]}
   */
  nodes = [];
  /** @type {Map<number, Sums>} */
  sites = new Map();

  /** @param {Scope} scope */
  constructor(scope) {
    this.scope = scope;
    this.functions = scope.functions.map((fields) => new Figures(fields));
    this.figures = new Map(this.functions.map((figures) => [figures.frame, figures]));
    this.sums = this.functions.reduce((sums, figures) => sums.add(figures), new Sums());
    this.totalNs = Math.max(scope.activeNs, this.sums.self ?? 0);
    /** What a weight is a share of. */
    this.whole = report.timed ? this.totalNs : this.sums.calls;
    this.makeNodes();
    this.addContexts();
    this.sumUpwards();
  }

  makeNodes() {
    const fields = report.nodes;
    for (let at = 0; at < fields.length; at += NODE_FIELDS) {
      const parent = this.nodes[fields[at]] ?? null;
      this.nodes.push(new TreeNode(this.nodes.length, parent, fields[at + 1], fields[at + 2]));
    }
  }

  addContexts() {
    const threads = new Set(this.scope.threads);
    const fields = report.contexts;
    const sums = new Sums();
    for (let at = 0; at < fields.length;) {
      const thread = fields[at++];
      const node = this.nodes[fields[at++]];
      const site = fields[at++];
      const leftOutNs = fields[at++];
      at = sums.read(fields, at);
      if (!threads.has(thread)) continue;
      node.own.add(sums);
      addToGroup(this.sites, site, sums);
      sums.total = sumOf(sums.self, leftOutNs || null);
      node.below.add(sums);
    }
  }

  sumUpwards() {
    for (let id = this.nodes.length - 1; id > 0; id--) {
      const node = this.nodes[id];
      if (!node.parent || !(node.below.calls || node.below.total)) continue;
      node.parent.below.add(node.below);
      node.parent.children.push(node);
    }
  }

  /**
   * Where a function is in the tree, within this scope.
   * @param {number} frame
   */
  nodesOf(frame) {
    return this.nodes.filter(
      ({ frame: own, below }) => own === frame && (below.calls || below.total),
    );
  }

  /** @param {number} frame */
  heaviestNodeOf(frame) {
    return heaviest(this.nodesOf(frame), ({ below }) => weightOf(below, "total"));
  }

  /**
   * The sites that call a function, or that are in it.
   * @param {"callee" | "caller"} role
   * @param {number} frame
   */
  sitesOf(role, frame) {
    return new Map([...this.sites].filter(([site]) => report.sites[site][role] === frame));
  }

  /**
   * The functions that it called, itself or through code that is not profiled.
   * @param {number} frame
   */
  calleesOf(frame) {
    /** @type {Map<number, Sums>} */
    const callees = new Map();
    for (const [site, sums] of this.sitesOf("caller", frame))
      addToGroup(callees, report.sites[site].callee, sums);
    for (const { parent, profiled, children } of this.nodes) {
      if (profiled || parent?.frame !== frame) continue;
      for (const child of children) addToGroup(callees, child.frame, child.own);
    }
    return callees;
  }
}

/** @type {ScopeProfile | null} */
let scopeProfile = null;

/** That of the chosen process or thread. */
export function currentProfile() {
  const scope = report.scopes[route.scope];
  if (scopeProfile?.scope !== scope) scopeProfile = new ScopeProfile(scope);
  return scopeProfile;
}
