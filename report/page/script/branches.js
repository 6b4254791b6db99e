// The rows of the two trees. Children are made when a row is unfolded: a whole bottom-up tree
// would be many times the size of the profile.

class Branch extends Sums {
  /** @param {Branch | null} parent @param {number} frame */
  constructor(parent, frame) {
    super();
    this.parent = parent;
    this.frame = frame;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    this.profiled = true;
    this.open = false;
    /**
     * Makes the children; null if there are none.
     * @type {(() => Branch[]) | null}
     */
    this.grow = null;
    /** @type {Branch[] | null} */
    this.grown = null;
  }

  get children() {
    return (this.grown ??= this.grow?.() ?? []);
  }
}

/**
 * With `matches`, a flag for each frame, only the paths to those frames are shown, unfolded.
 * @param {ScopeProfile} profile @param {boolean[] | null} matches
 */
function topDownBranches({ nodes }, matches) {
  const leadsToMatch = new Uint8Array(nodes.length);
  for (let id = nodes.length - 1; matches && id > 0; id--) {
    const { frame, parent, callsBelow } = nodes[id];
    if (parent && callsBelow && (matches[frame] || leadsToMatch[id])) leadsToMatch[parent.id] = 1;
  }

  /** @param {TreeNode} node @param {Branch | null} parent @returns {Branch[]} */
  function below(node, parent) {
    const shown =
      matches && (leadsToMatch[node.id] || !parent)
        ? node.children.filter((child) => matches[child.frame] || leadsToMatch[child.id])
        : node.children;
    return shown.map((child) => {
      const branch = new Branch(parent, child.frame).add(child.own);
      if (!child.profiled)
        branch.calls = child.children.reduce((sum, { own }) => sum + own.calls, 0);
      const timed =
        child.timeBelow > 0 ||
        child.own.self !== null ||
        child.children.some(({ own }) => own.self !== null);
      branch.total = timed ? child.timeBelow : null;
      branch.estimated = child.estimatedBelow;
      branch.profiled = child.profiled;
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
function bottomUpBranches({ nodes }, matches) {
  /** @typedef {{ own: Sums, at: TreeNode }} Trail some calls, and how far up they were followed */

  /** @param {Trail[]} trails @param {Branch | null} parent @returns {Branch[]} */
  function group(trails, parent) {
    /** @type {Map<number, { branch: Branch, onward: Trail[] }>} */
    const groups = new Map();
    for (const { own, at } of trails) {
      const found = groups.get(at.frame) ?? { branch: new Branch(parent, at.frame), onward: [] };
      groups.set(at.frame, found);
      found.branch.add(own).profiled = at.profiled;
      if (at.parent?.parent) found.onward.push({ own, at: at.parent });
    }
    return [...groups.values()].map(({ branch, onward }) => {
      if (onward.length) branch.grow = () => group(onward, branch);
      return branch;
    });
  }
  const called = nodes.filter(
    ({ own, frame }) => (own.calls || own.self) && (!matches || matches[frame]),
  );
  return group(
    called.map((at) => ({ own: at.own, at })),
    null,
  );
}
