// The nodes of a call tree.

import { Sums } from "./sums.js";

// As in call_tree.c.
export const NODE_FIELDS = 3; // parent, frame, flags
const NODE_PROFILED = 1;
const NODE_UNCOUNTED = 2;
const NODE_PATHLESS = 4;

export class TreeNode {
  /**
   * Those with calls in the scope.
   * @type {TreeNode[]}
   */
  children = [];
  /** Its contexts' sums, which count a recursive function's time once. */
  own = new Sums();
  /** Its own part of `below`: time that a filter hid is in it, and bytes counted above are not. */
  ownTime = 0;
  ownBytes = 0;
  /** Its own figures and its descendants'. */
  below = new Sums();

  /** @param {number} id @param {TreeNode | null} parent @param {number} frame @param {number} flags */
  constructor(id, parent, frame, flags) {
    this.id = id;
    this.parent = parent;
    /** -1 at the root. */
    this.frame = frame;
    /** False for code that is known only by the calls below it. */
    this.profiled = Boolean(flags & NODE_PROFILED);
    /** A profiled function, where it was entered in a way that is not counted. */
    this.uncounted = Boolean(flags & NODE_UNCOUNTED);
    /** At the top only because the recording did not keep its callers. */
    this.pathless = Boolean(flags & NODE_PATHLESS);
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
  }
}

/**
 * Parents come first. No node has children yet.
 * @param {number[]} fields
 * @param {number} stride how many there are for each node
 */
export function readNodes(fields, stride = NODE_FIELDS) {
  /** @type {TreeNode[]} */
  const nodes = [];
  for (let at = 0; at < fields.length; at += stride)
    nodes.push(
      new TreeNode(nodes.length, nodes[fields[at]] ?? null, fields[at + 1], fields[at + 2]),
    );
  return nodes;
}
