// A table that holds elements only for the rows in view, so its speed is the same at any length.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {number} width in pixels; the least, if it grows
 * @property {(row: Row) => Child} cell
 * @property {boolean} [grows]
 * @property {boolean} [numeric]
 * @property {string} [help]
 * @property {(row: Row) => number | string | null} [key] makes the column sortable
 */

/**
 * @template Row
 * @typedef {object} GridOptions
 * @property {string} label
 * @property {string} empty what to say when there are no rows
 * @property {Column<Row>[]} columns
 * @property {string} [role]
 * @property {number} [rowHeight]
 * @property {(row: Row) => void} [selected] by the user
 * @property {(row: Row) => void} [activated] by Enter or a double click
 * @property {(row: Row, key: string) => boolean} [pressed] returns whether it used the key
 * @property {(row: Row, line: HTMLElement) => void} [decorate]
 * @property {() => void} [sorted]
 */

const GRID_HEAD_HEIGHT = 30;
const GRID_PADDING = 20;
let gridCount = 0;

/** @template Row */
class Grid {
  /** @param {GridOptions<Row>} options */
  constructor(options) {
    this.options = options;
    this.id = `grid${gridCount++}`;
    this.rowHeight = options.rowHeight ?? 26;
    /** @type {Row[]} */
    this.rows = [];
    /** @type {Column<Row>[]} */
    this.columns = [];
    this.cursor = -1;
    /** @type {Column<Row> | null} */
    this.sortColumn = null;
    this.descending = true;
    /**
     * By row; those that stay in view are kept.
     * @type {Map<number, HTMLElement>}
     */
    this.lines = new Map();
    this.head = element("div", { class: "row head", role: "row" });
    this.body = element("div", { class: "rows", role: "rowgroup" });
    this.empty = element("p", { class: "empty" }, options.empty);
    this.element = element(
      "div",
      { class: "grid", role: options.role ?? "grid", tabindex: "0", "aria-label": options.label },
      this.head,
      this.body,
      this.empty,
    );
    this.element.style.setProperty("--row-height", `${this.rowHeight}px`);
    this.element.addEventListener("scroll", () => this.draw());
    this.body.addEventListener("click", ({ detail: clicks, target }) => {
      // Not dblclick, which is lost when the first click makes the row be drawn anew.
      const acts = target instanceof Element && target.closest(".twisty, .link");
      if (clicks === 2 && !acts && this.current !== undefined) options.activated?.(this.current);
    });
    this.element.addEventListener("keydown", (event) => this.handleKey(event));
    new ResizeObserver(() => this.draw()).observe(this.element);
    this.setColumns(options.columns);
  }

  /** @param {Column<Row>[]} columns */
  setColumns(columns) {
    if (columns === this.columns) return;
    this.columns = columns;
    const tracks = columns.map((c) => (c.grows ? `minmax(${c.width}px, 1fr)` : `${c.width}px`));
    const least = columns.reduce((sum, column) => sum + column.width, GRID_PADDING);
    this.element.style.setProperty("--columns", tracks.join(" "));
    this.element.style.setProperty("--min-width", `${least}px`);
    fill(
      this.head,
      columns.map((column) =>
        element(
          "div",
          { role: "columnheader", class: column.numeric ? "number" : "", title: column.help ?? "" },
          column.key ? button({}, () => this.headClicked(column), column.title) : column.title,
        ),
      ),
    );
    this.sortBy(this.sortColumn, this.descending);
    this.redraw();
  }

  /** @param {Column<Row>} column */
  headClicked(column) {
    this.sortBy(column, column === this.sortColumn ? !this.descending : Boolean(column.numeric));
    this.element.scrollTop = 0;
    this.options.sorted?.();
  }

  /** @param {Column<Row> | null} column @param {boolean} descending */
  sortBy(column, descending) {
    this.sortColumn = column;
    this.descending = descending;
    this.columns.forEach((other, index) => {
      const head = this.head.children[index];
      if (other === column) head.setAttribute("aria-sort", descending ? "descending" : "ascending");
      else head.removeAttribute("aria-sort");
    });
  }

  /**
   * A copy in the chosen order, with missing figures last either way.
   * @param {Row[]} rows
   */
  inOrder(rows) {
    const key = this.sortColumn?.key;
    if (!key) return rows;
    const sign = this.descending ? -1 : 1;
    return rows
      .map((row) => ({ row, value: key(row) }))
      .sort(({ value: a }, { value: b }) => {
        if (a === null || b === null) return Number(a === null) - Number(b === null);
        return a < b ? -sign : a > b ? sign : 0;
      })
      .map(({ row }) => row);
  }

  /** @param {Row[]} rows @param {number} cursor */
  setRows(rows, cursor = -1) {
    this.rows = rows;
    this.cursor = cursor;
    this.body.style.height = `${rows.length * this.rowHeight}px`;
    this.element.setAttribute("aria-rowcount", String(rows.length + 1));
    this.empty.hidden = rows.length > 0;
    this.redraw();
  }

  /** @returns {Row | undefined} */
  get current() {
    return this.rows[this.cursor];
  }

  get pageRows() {
    const height = this.element.clientHeight - GRID_HEAD_HEIGHT;
    return Math.max(1, Math.floor(height / this.rowHeight));
  }

  redraw() {
    this.lines.clear();
    this.body.textContent = "";
    this.draw();
  }

  draw() {
    const first = Math.floor(this.element.scrollTop / this.rowHeight);
    const end = Math.min(this.rows.length, first + this.pageRows + 2);
    for (const [index, line] of this.lines) {
      if (index >= first && index < end) continue;
      line.remove();
      this.lines.delete(index);
    }
    /** @type {HTMLElement | null} */
    let below = null;
    for (let index = end - 1; index >= first; index--) {
      /** @type {HTMLElement} */
      const line = this.lines.get(index) ?? this.body.insertBefore(this.makeLine(index), below);
      line.setAttribute("aria-selected", String(index === this.cursor));
      this.options.decorate?.(this.rows[index], line);
      this.lines.set(index, line);
      below = line;
    }
    this.element.setAttribute("aria-activedescendant", this.lines.get(this.cursor)?.id ?? "");
  }

  /** @param {number} index */
  makeLine(index) {
    const row = this.rows[index];
    const cells = this.columns.map((column) =>
      element("div", { role: "gridcell", class: column.numeric ? "number" : "" }, column.cell(row)),
    );
    const line = element(
      "div",
      { class: "row", role: "row", id: `${this.id}-${index}`, "aria-rowindex": String(index + 2) },
      ...cells,
    );
    line.style.top = `${index * this.rowHeight}px`;
    // Capturing selects the row before a link or a twisty in it acts.
    line.addEventListener("click", () => this.choose(index), true);
    return line;
  }

  /**
   * Moves the cursor and brings it into view.
   * @param {number} index
   * @param {boolean} centre
   */
  moveTo(index, centre = false) {
    this.cursor = Math.max(0, Math.min(this.rows.length - 1, index));
    const highest = this.cursor * this.rowHeight;
    const lowest = highest + this.rowHeight + GRID_HEAD_HEIGHT - this.element.clientHeight;
    const top = this.element.scrollTop;
    if (top > highest || top < lowest) {
      this.element.scrollTop = centre ? (highest + lowest) / 2 : top > highest ? highest : lowest;
    }
    this.draw();
  }

  /**
   * Moves the cursor as the user would.
   * @param {number} index
   * @param {boolean} centre
   */
  choose(index, centre = false) {
    this.moveTo(index, centre);
    if (this.current !== undefined) this.options.selected?.(this.current);
  }

  /**
   * Chooses the next row that passes, wrapping round.
   * @param {(row: Row) => boolean} wanted
   * @param {boolean} back
   */
  chooseNext(wanted, back) {
    const count = this.rows.length;
    for (let step = 1; step <= count; step++) {
      const index = (this.cursor + (back ? 2 * count - step : step)) % count;
      if (wanted(this.rows[index])) return this.choose(index, true);
    }
  }

  /** Takes the keyboard, with a row under the cursor. */
  enter() {
    this.element.focus();
    this.choose(this.cursor);
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    if (event.target !== this.element || hasModifier(event)) return;
    /** @type {Record<string, number | undefined>} */
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: this.pageRows,
      PageUp: -this.pageRows,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[event.key];
    const row = this.current;
    if (step !== undefined) this.choose(this.cursor + step);
    else if (row === undefined) return;
    else if (event.key === "Enter") this.options.activated?.(row);
    else if (!this.options.pressed?.(row, event.key)) return;
    event.preventDefault();
  }
}

/**
 * Such keys belong to the browser.
 * @param {KeyboardEvent} event
 */
function hasModifier(event) {
  return event.ctrlKey || event.altKey || event.metaKey;
}
