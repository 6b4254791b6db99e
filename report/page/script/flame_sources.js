// The trees that the flame graph can show, each with what its nodes add themselves.

import { report } from "./report.js";
import { ScopeProfile } from "./scope_profile.js";
import { NODE_FIELDS, TreeNode, readNodes } from "./tree_node.js";

/** @typedef {{ time: number, calls: number, bytes: number }} Amounts */

/**
 * @typedef {object} FlameSource
 * @property {TreeNode[]} nodes
 * @property {(node: TreeNode) => Amounts} now
 */

const TIME_FIELDS = 3; // thread, node, ns
const AMOUNT_FIELDS = 3; // time, calls, bytes
const JOINT_FIELDS = NODE_FIELDS + 2 * AMOUNT_FIELDS;

/** @param {TreeNode[]} nodes */
function withChildren(nodes) {
  for (const node of nodes) node.parent?.children.push(node);
  return nodes;
}

/** @param {ScopeProfile} profile @returns {FlameSource} */
export function callSource({ nodes }) {
  return {
    nodes,
    now: ({ ownTime, own, ownBytes }) => ({ time: ownTime, calls: own.calls, bytes: ownBytes }),
  };
}

/**
 * Its times are those of --cpu.
 * @param {ScopeProfile} profile
 * @returns {FlameSource}
 */
export function processorSource({ scope }) {
  const { nodes: fields, times } = report.processorTree ?? { nodes: [], times: [] };
  const nodes = withChildren(readNodes(fields));
  const threads = new Set(scope.threads);
  for (let at = 0; at < times.length; at += TIME_FIELDS)
    if (threads.has(times[at])) nodes[times[at + 1]].ownTime += times[at + 2];
  return { nodes, now: ({ ownTime }) => ({ time: ownTime, calls: 0, bytes: 0 }) };
}

/**
 * This run's tree and the baseline's as one, with each side's amounts for one run.
 * @param {number[]} fields as difference.c wrote them
 */
export function jointSource(fields) {
  /** @param {number} side @returns {(node: TreeNode) => Amounts} */
  const amountsOf = (side) => (node) => {
    const at = node.id * JOINT_FIELDS + NODE_FIELDS + side * AMOUNT_FIELDS;
    return { time: fields[at], calls: fields[at + 1], bytes: fields[at + 2] };
  };
  return {
    nodes: withChildren(readNodes(fields, JOINT_FIELDS)),
    now: amountsOf(0),
    before: amountsOf(1),
  };
}
