// Chooses a table's columns and their widths for the room that it has.

import { element } from "./dom.js";
import { heaviest } from "./sums.js";

const GRID_PADDING = 20;
const CELL_PADDING = 14;
const NARROWEST_NAME = 110;

const ruler = /** @type {CanvasRenderingContext2D} */ (element("canvas").getContext("2d"));

/**
 * The width of a column that shows these texts whole.
 * @param {string[]} texts
 * @param {"--text-font" | "--code-font"} font
 */
export function widthOfTexts(texts, font = "--text-font") {
  ruler.font = getComputedStyle(document.documentElement).getPropertyValue(font);
  const longest = texts.reduce((most, text) => Math.max(most, text.length), 0);
  // Measuring is slow, and a text of under half the length is not the widest.
  const widths = texts
    .filter((text) => 2 * text.length >= longest)
    .map((text) => ruler.measureText(text).width);
  return Math.ceil(widths.reduce((a, b) => Math.max(a, b), 0)) + CELL_PADDING;
}

/**
 * Expendable columns go, and then those that grow get narrower, until the main ones fit.
 * @template Row
 * @param {Column<Row>[]} all
 * @param {number} room in pixels
 */
export function layOutColumns(all, room) {
  let columns = all;
  const lacking = () =>
    columns.reduce((sum, { width, extra }) => sum + (extra ? 0 : width), GRID_PADDING) - room;
  while (lacking() > 0) {
    const victim = heaviest(columns, ({ expendable = 0 }) => expendable);
    if (!victim?.expendable) break;
    columns = columns.filter((column) => column !== victim);
  }
  const cut = Math.max(0, lacking());
  const widths = columns.map(({ width, grows, extra }) =>
    grows && !extra ? Math.max(Math.min(width, NARROWEST_NAME), width - cut) : width,
  );
  return {
    columns,
    tracks: widths.map((width, at) =>
      columns[at].grows ? `minmax(${width}px, 1fr)` : `${width}px`,
    ),
    width: widths.reduce((sum, width) => sum + width, GRID_PADDING),
  };
}
