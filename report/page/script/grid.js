// A table that holds elements only for the rows in view, so its speed is the same at any length.

import { button, element, fill, hasModifier } from "./dom.js";
import { layOutColumns } from "./grid_layout.js";
import { route, select } from "./route.js";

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
 * @property {(rows: Row[]) => void} [drawing] before these rows are decorated
 * @property {string} [sort] as in the route, for when that names none of these columns
 * @property {(a: Row, b: Row) => number} [breakTie]
 */

const GRID_HEAD_HEIGHT = 30;
let gridCount = 0;

/** @param {{ numeric?: boolean, pinned?: boolean }} column */
function cellClass({ numeric, pinned }) {
  return numeric ? "number" : pinned ? "name" : "";
}

/** @template Row */
export class Grid {
  /** @param {GridOptions<Row>} options */
  constructor(options) {
    this.options = options;
    this.id = `grid${gridCount++}`;
    this.rowHeight = options.rowHeight ?? 26;
    /** @type {Row[]} */
    this.rows = [];
    this.allColumns = options.columns;
    /**
     * Those that there is room for.
     * @type {Column<Row>[]}
     */
    this.columns = [];
    this.cursor = -1;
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
    this.element.addEventListener("keydown", (event) => {
      if (event.target === this.element && !hasModifier(event) && this.pressed(event.key))
        event.preventDefault();
    });
    // A frame later, as laying out can bring a scroll bar, which changes the size again.
    new ResizeObserver(() => requestAnimationFrame(() => this.layOut())).observe(this.element);
  }

  /** @param {Column<Row>[]} columns */
  setColumns(columns) {
    this.allColumns = columns;
    this.layOut();
  }

  layOut() {
    if (!this.element.clientWidth) return;
    const { columns, tracks, width } = layOutColumns(this.allColumns, this.element.clientWidth);
    this.element.style.setProperty("--columns", tracks.join(" "));
    this.element.style.setProperty("--min-width", `${width}px`);
    if (columns.length !== this.columns.length || columns.some((c, at) => c !== this.columns[at])) {
      this.columns = columns;
      fill(
        this.head,
        columns.map((column) => this.makeHeading(column)),
      );
      this.forgetLines();
    }
    const { column: sorted, falling } = this.order;
    columns.forEach((column, at) => {
      const heading = this.head.children[at];
      if (column === sorted)
        heading.setAttribute("aria-sort", falling ? "descending" : "ascending");
      else heading.removeAttribute("aria-sort");
    });
    this.draw();
  }

  /** @param {Column<Row>} column */
  makeHeading(column) {
    const sort = () => {
      const order = this.order;
      const falling = column === order.column ? !order.falling : column.numeric;
      select({ sort: (falling ? "-" : "") + column.title });
      this.element.scrollTop = 0;
    };
    return element(
      "div",
      { role: "columnheader", class: cellClass(column), title: column.help ?? "" },
      column.key ? button({}, sort, column.title) : column.title,
    );
  }

  get order() {
    for (const sort of [route.sort, this.options.sort ?? ""]) {
      const column = this.allColumns.find(({ title }) => title === sort.replace(/^-/, ""));
      if (column?.key) return { column, falling: sort.startsWith("-") };
    }
    return { column: null, falling: false };
  }

  /**
   * A copy in the chosen order, with missing figures last either way.
   * @param {Row[]} rows
   */
  inOrder(rows, { column, falling } = this.order) {
    if (rows.length < 2) return [...rows];
    const sign = falling ? -1 : 1;
    return rows
      .map((row) => ({ row, value: column?.key?.(row) ?? null }))
      .sort((a, b) => {
        if (a.value === b.value) return this.options.breakTie?.(a.row, b.row) ?? 0;
        if (a.value === null || b.value === null) return a.value === null ? 1 : -1;
        return a.value < b.value ? -sign : sign;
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
    this.forgetLines();
    this.layOut();
  }

  /** @returns {Row | undefined} */
  get current() {
    return this.rows[this.cursor];
  }

  get pageRows() {
    const height = this.element.clientHeight - GRID_HEAD_HEIGHT;
    return Math.max(1, Math.floor(height / this.rowHeight));
  }

  forgetLines() {
    this.lines.clear();
    this.body.textContent = "";
  }

  draw() {
    const first = Math.floor(this.element.scrollTop / this.rowHeight);
    const end = Math.min(this.rows.length, first + this.pageRows + 2);
    for (const [index, line] of this.lines) {
      if (index >= first && index < end) continue;
      line.remove();
      this.lines.delete(index);
    }
    this.options.drawing?.(this.rows.slice(first, end));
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
      element("div", { role: "gridcell", class: cellClass(column) }, column.cell(row)),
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
   * Shows the row that the route chose, or with -1 that it chose none of these.
   * @param {number} index
   */
  reveal(index) {
    if (index >= 0 && index !== this.cursor) return this.moveTo(index, true);
    this.cursor = index;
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
   * The next row that passes, wrapping round; -1 if none does.
   * @param {(row: Row) => boolean} wanted
   * @param {boolean} back
   */
  findNext(wanted, back) {
    const count = this.rows.length;
    for (let step = 1; step <= count; step++) {
      const index = (this.cursor + (back ? 2 * count - step : step)) % count;
      if (wanted(this.rows[index])) return index;
    }
    return -1;
  }

  enter() {
    this.element.focus();
    this.choose(this.cursor);
  }

  /** @param {string} key */
  pressed(key) {
    /** @type {Record<string, number | undefined>} */
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: this.pageRows,
      PageUp: -this.pageRows,
      Home: -Infinity,
      End: Infinity,
    };
    const step = steps[key];
    const row = this.current;
    if (step !== undefined) this.choose(this.cursor + step);
    else if (row === undefined) return false;
    else if (key === "Enter") this.options.activated?.(row);
    else return this.options.pressed?.(row, key) ?? false;
    return true;
  }
}
