// The call tree, and the sums of its nodes and of the call sites within one scope.

/**
 * @typedef {object} TreeNode
 * @property {number} id
 * @property {TreeNode | null} parent
 * @property {number} frame -1 at the root
 * @property {boolean} profiled false for code that only made the calls below it
 * @property {number} depth
 * @property {TreeNode[]} children those with calls in the scope
 * @property {Sums} own its contexts' sums, which count a recursive function's time once
 * @property {number} timeBelow its self time and its descendants'
 * @property {number} callsBelow its calls and its descendants'
 * @property {boolean} estimatedBelow
 */

const NODE_FIELDS = 3; // parent, frame, profiled
const CONTEXT_FIELDS = 7; // thread, node, site, calls, total, self, flags

class ScopeProfile {
  /** @param {Scope} scope */
  constructor(scope) {
    this.scope = scope;
    this.functions = scope.functions.map(decodeFigures);
    this.figures = new Map(this.functions.map((figures) => [figures.frame, figures]));
    this.sums = this.functions.reduce((sums, figures) => sums.add(figures), new Sums());
    this.totalNs = Math.max(scope.activeNs, this.sums.self ?? 0);
    /** What a weight is a share of. */
    this.whole = report.timed ? this.totalNs : this.sums.calls;
    /**
     * Parents come first.
     * @type {TreeNode[]}
     */
    this.nodes = [];
    /** @type {Map<number, Sums>} */
    this.sites = new Map();
    this.makeNodes();
    this.addContexts();
    this.sumUpwards();
  }

  makeNodes() {
    for (let at = 0; at < report.nodes.length; at += NODE_FIELDS) {
      const parent = at ? this.nodes[report.nodes[at]] : null;
      this.nodes.push({
        id: this.nodes.length,
        parent,
        frame: report.nodes[at + 1],
        profiled: report.nodes[at + 2] === 1,
        depth: parent ? parent.depth + 1 : 0,
        children: [],
        own: new Sums(),
        timeBelow: 0,
        callsBelow: 0,
        estimatedBelow: false,
      });
    }
  }

  addContexts() {
    const threads = new Set(this.scope.threads);
    const sums = new Sums();
    for (let at = 0; at < report.contexts.length; at += CONTEXT_FIELDS) {
      if (!threads.has(report.contexts[at])) continue;
      const [node, site, calls, total, self, flags] = report.contexts.slice(
        at + 1,
        at + CONTEXT_FIELDS,
      );
      sums.calls = calls;
      sums.total = flags & FLAG_TIMED ? total : null;
      sums.self = flags & FLAG_TIMED ? self : null;
      sums.estimated = Boolean(flags & FLAG_ESTIMATED);
      this.nodes[node].own.add(sums);
      addToGroup(this.sites, site, sums);
    }
  }

  sumUpwards() {
    for (let id = this.nodes.length - 1; id >= 0; id--) {
      const node = this.nodes[id];
      node.timeBelow += node.own.self ?? 0;
      node.callsBelow += node.own.calls;
      node.estimatedBelow = node.estimatedBelow || node.own.estimated;
      if (!node.parent || !(node.callsBelow || node.timeBelow)) continue;
      node.parent.timeBelow += node.timeBelow;
      node.parent.callsBelow += node.callsBelow;
      node.parent.estimatedBelow = node.parent.estimatedBelow || node.estimatedBelow;
      node.parent.children.push(node);
    }
  }

  /**
   * The sites that call a function.
   * @param {number} frame
   */
  callersOf(frame) {
    return new Map([...this.sites].filter(([site]) => report.sites[site].callee === frame));
  }

  /**
   * The functions that it called, itself or through code that is not profiled.
   * @param {number} frame
   */
  calleesOf(frame) {
    /** @type {Map<number, Sums>} */
    const callees = new Map();
    for (const [site, sums] of this.sites) {
      const { caller, callee } = report.sites[site];
      if (caller === frame) addToGroup(callees, callee, sums);
    }
    for (const { parent, profiled, children } of this.nodes) {
      if (profiled || parent?.frame !== frame) continue;
      for (const child of children) addToGroup(callees, child.frame, child.own);
    }
    return callees;
  }
}
