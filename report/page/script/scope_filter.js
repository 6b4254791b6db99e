// The process and thread choosers. Each is left out when there is nothing to choose.

import { chooser, setChoices } from "./dom.js";
import { report } from "./report.js";
import { navigate, route } from "./route.js";

export class ScopeFilter {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    /** @param {string} scope */
    const chosen = (scope) => navigate({ scope: Number(scope) });
    /** @type {[string, string][]} */
    const processes = [];
    report.scopes.forEach((scope, index) => {
      const indent = scope.parent > 0 ? "\u2003" : "";
      if (!scope.isThread) processes.push([String(index), indent + scope.label]);
    });
    this.process = chooser("Process", processes, chosen);
    this.thread = chooser("Thread", [], chosen);
    this.process.hidden = processes.length < 2;
    parent.hidden = report.scopes.length < 2;
    this.threadsOf = -1;
    parent.append(this.process, this.thread);
  }

  show() {
    const scope = report.scopes[route.scope];
    const process = scope.isThread ? scope.parent : route.scope;
    if (process !== this.threadsOf) {
      /** @type {[string, string][]} */
      const threads = [[String(process), "All threads"]];
      report.scopes.forEach(({ isThread, parent, label }, index) => {
        if (isThread && parent === process) threads.push([String(index), label]);
      });
      setChoices(this.thread, threads);
      this.thread.hidden = threads.length < 2;
      this.threadsOf = process;
    }
    this.process.value = String(process);
    this.thread.value = String(route.scope);
  }
}
