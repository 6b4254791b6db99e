// The rows of the two trees. Children are made when a row is unfolded: a whole bottom-up tree
// would be many times the size of the profile.

import { ScopeProfile, currentProfile } from "./scope_profile.js";
import { Sums, heaviest, weightOf } from "./sums.js";
import { TreeNode } from "./tree_node.js";

export class Branch extends Sums {
  open = false;
  /**
   * Makes the children; null if there are none.
   * @type {(() => Branch[]) | null}
   */
  grow = null;
  /** @type {Branch[] | null} */
  grown = null;

  /**
   * @param {Branch | null} parent
   * @param {TreeNode} node one that it stands for
   * @param {TreeNode} origin with its depth, this leads back to it
   */
  constructor(parent, node, origin) {
    super();
    this.parent = parent;
    this.node = node;
    this.origin = origin;
    this.frame = node.frame;
    this.profiled = node.profiled;
    this.uncounted = false;
    this.pathless = false;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
  }

  get sampled() {
    return this.node.profiled && !this.node.own.calls;
  }

  get children() {
    return (this.grown ??= this.grow?.() ?? []);
  }
}

/**
 * @typedef {object} TreeShape
 * @property {(profile: ScopeProfile, matches: boolean[] | null) => Branch[]} roots
 * @property {(origin: TreeNode, depth: number) => TreeNode[]} pathTo from a root to that branch
 * @property {(branch: Branch, node: TreeNode) => boolean} standsFor
 * @property {(node: TreeNode) => [TreeNode, number]} locate the origin and depth of its branch
 */

/**
 * The node and its ancestors, without the root.
 * @param {TreeNode} node
 */
function lineOf(node) {
  const line = [];
  for (let at = node; at.parent; at = at.parent) line.push(at);
  return line;
}

/**
 * With `matches`, a flag for each frame, only the paths to those frames are shown, unfolded.
 * @param {ScopeProfile} profile @param {boolean[] | null} matches
 */
function topDownRoots({ nodes }, matches) {
  const leadsToMatch = new Uint8Array(nodes.length);
  for (let id = nodes.length - 1; matches && id >= 0; id--) {
    if (nodes[id].children.some((child) => matches[child.frame] || leadsToMatch[child.id]))
      leadsToMatch[id] = 1;
  }

  /** @param {TreeNode} node @param {Branch | null} parent @returns {Branch[]} */
  function below(node, parent) {
    const shown =
      matches && (leadsToMatch[node.id] || !parent)
        ? node.children.filter((child) => matches[child.frame] || leadsToMatch[child.id])
        : node.children;
    return shown.map((child) => {
      const branch = new Branch(parent, child, child).add(child.own);
      if (!child.profiled)
        branch.calls = child.children.reduce((sum, { own }) => sum + own.calls, 0);
      branch.total = child.below.total;
      branch.wait = child.below.wait;
      branch.unranked = child.below.unranked;
      if (branch.sampled) branch.self ||= null;
      branch.errors = child.below.errors;
      branch.bytes =
        child.below.bytes === null ? null : Math.max(child.below.bytes, child.own.bytes ?? 0);
      branch.estimated = child.below.estimated;
      branch.pathless = child.pathless;
      branch.uncounted = child.uncounted;
      branch.open = leadsToMatch[child.id] === 1;
      if (child.children.length) branch.grow = () => below(child, branch);
      return branch;
    });
  }
  return below(nodes[0], null);
}

/**
 * Every row has the figures of the function at the top, so its children share them out.
 * @param {ScopeProfile} profile @param {boolean[] | null} matches
 */
function bottomUpRoots({ nodes }, matches) {
  /** @typedef {{ origin: TreeNode, at: TreeNode }} Trail some calls, and how far up they were followed */

  /** @param {Trail[]} trails @param {Branch | null} parent @returns {Branch[]} */
  function group(trails, parent) {
    /** @type {Map<number, { branch: Branch, onward: Trail[] }>} */
    const groups = new Map();
    for (const { origin, at } of trails) {
      const found = groups.get(at.frame) ?? { branch: new Branch(parent, at, origin), onward: [] };
      groups.set(at.frame, found);
      found.branch.add(origin.own).profiled ||= at.profiled;
      if (at.parent?.parent) found.onward.push({ origin, at: at.parent });
    }
    return [...groups.values()].map(({ branch, onward }) => {
      // Only the callers of a counted function were counted; those of sampled code were sampled.
      branch.callsEstimated = Boolean(parent?.parent && (parent.sampled || parent.callsEstimated));
      if (onward.length) branch.grow = () => group(onward, branch);
      return branch;
    });
  }
  const called = nodes.filter((node) => hasOwnFigures(node) && (!matches || matches[node.frame]));
  return group(
    called.map((at) => ({ origin: at, at })),
    null,
  );
}

/** @param {TreeNode} node */
function hasOwnFigures({ own }) {
  return Boolean(own.calls || own.self);
}

/** @type {TreeShape} */
export const TOP_DOWN = {
  roots: topDownRoots,
  pathTo: (origin) => lineOf(origin).reverse(),
  standsFor: (branch, node) => branch.node === node,
  locate: (node) => [node, node.depth - 1],
};

/** @type {TreeShape} */
export const BOTTOM_UP = {
  roots: bottomUpRoots,
  pathTo: (origin, depth) => lineOf(origin).slice(0, depth + 1),
  standsFor: (branch, node) => branch.frame === node.frame,
  // A mere caller is no root, so it is found under the heaviest of its callees.
  locate(node) {
    let origin = currentProfile().nodesOf(node.frame).find(hasOwnFigures);
    if (origin) return [origin, 0];
    for (origin = node; !hasOwnFigures(origin) && origin.children.length;)
      origin = heaviest(origin.children, ({ below }) => weightOf(below, "total")) ?? origin;
    return [origin, origin.depth - node.depth];
  },
};
