// The process and thread choosers. Each is left out when there is nothing to choose.

class ScopeFilter {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    /** @param {HTMLSelectElement} from */
    const chosen = (from) => navigate({ scope: Number(from.value), zoom: 0 });
    /** @type {[string, string][]} */
    const processes = [];
    report.scopes.forEach((scope, index) => {
      const indent = scope.parent > 0 ? "\u2003" : "";
      if (!scope.isThread) processes.push([String(index), indent + scope.label]);
    });
    /** @type {HTMLSelectElement} */
    this.process = chooser("Process", processes, () => chosen(this.process));
    /** @type {HTMLSelectElement} */
    this.thread = chooser("Thread", [], () => chosen(this.thread));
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
