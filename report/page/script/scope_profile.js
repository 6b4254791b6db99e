// The call tree, and the sums of its nodes and of the call sites within one scope.

import { ranksByCpu, report } from "./report.js";
import { route } from "./route.js";
import { Figures, Sums, addToGroup, heaviest, sumOf, weightOf } from "./sums.js";
import { readNodes } from "./tree_node.js";

export class ScopeProfile {
  nodes = readNodes(report.nodes);
  /** @type {Map<number, Sums>} */
  sites = new Map();

  /** @param {Scope} scope */
  constructor(scope) {
    this.scope = scope;
    this.functions = scope.functions.map((fields) => new Figures(fields));
    this.figures = new Map(this.functions.map((figures) => [figures.frame, figures]));
    this.sums = this.functions.reduce((sums, figures) => sums.add(figures), new Sums());
    this.processor = new Map(scope.processor);
    this.addContexts();
    this.treeSums = this.nodes.reduce((sums, { below }) => sums.add(below), new Sums());
    this.sumUpwards();
  }

  /**
   * What a weight is a share of.
   * @param {"counted" | "tree"} source
   */
  wholeOf(source) {
    if (!report.timed) return this.sums.calls;
    const all = source === "tree" ? this.treeSums : this.sums;
    const ns = ranksByCpu ? this.scope.charged.ns : this.scope[source].ns - all.unranked;
    return Math.max(ns, weightOf(all, "self"));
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
      const bytesOnce = fields[at++];
      at = sums.read(fields, at, node.frame);
      if (!threads.has(thread)) continue;
      node.own.add(sums);
      // Only the sharing of a site's calls among the nodes is an estimate.
      sums.callsEstimated = false;
      if (report.sites[site].caller >= 0) addToGroup(this.sites, site, sums);
      sums.total = sumOf(sums.self, leftOutNs || null);
      sums.bytes &&= bytesOnce;
      node.below.add(sums);
      node.ownTime += sums.total ?? 0;
      node.ownBytes += bytesOnce;
    }
  }

  /** The calls whose paths were not kept, before their figures are summed upwards. */
  pathlessSums() {
    const sums = new Sums();
    const isWithin = new Uint8Array(this.nodes.length);
    for (const { id, parent, pathless, below } of this.nodes) {
      isWithin[id] = Number(pathless || isWithin[parent?.id ?? 0]);
      if (isWithin[id]) sums.add(below);
    }
    return sums;
  }

  sumUpwards() {
    const pathless = this.pathlessSums();
    const allNs = this.treeSums.total ?? 0;
    for (let id = this.nodes.length - 1; id > 0; id--) {
      const node = this.nodes[id];
      if (!node.parent || !(node.below.calls || node.below.total)) continue;
      // Its children lack the calls whose paths were not kept, and so their share of those waits.
      const lacking = (node.own.total ?? 0) - (node.below.total ?? 0);
      if (lacking > 0) {
        const share = Math.min(1, lacking / (pathless.total || Infinity));
        node.below.total = node.own.total;
        node.below.wait = sumOf(node.below.wait, pathless.wait && share * pathless.wait);
        node.below.unranked += share * pathless.unranked;
      }
      // Pathless calls may lie within each other.
      if ((node.below.total ?? 0) > allNs && allNs >= (node.own.total ?? 0))
        node.below.total = allNs;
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
