// Where the entries of a long list or grid lie.

/** In pixels. These match `.row`, `.tile` and `.month` in the style sheets. */
export const ROW_HEIGHT = 60;
const HEADING_HEIGHT = 56;
/** A picture's height for a width of 1, the room below it, and a tile's least width on a phone and elsewhere. */
const TILES = {
  square: { ratio: 1, below: 52, leastWidths: [156, 156] },
  poster: { ratio: 1.5, below: 44, leastWidths: [116, 156] },
  photo: { ratio: 1, below: 0, leastWidths: [100, 140] },
};

/** @typedef {keyof typeof TILES} GridShape */

export class ListLayout {
  /** @type {{first: number, count: number, top: number}[]} */
  #groups = [];
  columns = 1;
  cellHeight = ROW_HEIGHT;
  height = 0;
  total = 0;

  /**
   * @param {GridShape | undefined} shape Undefined for rows.
   * @param {number} width
   * @param {number[]} counts How many entries each group has. A group begins a new row.
   * @param {boolean} [hasHeadings]
   */
  constructor(shape, width, counts, hasHeadings = false) {
    this.width = width;
    if (shape) {
      const { ratio, below, leastWidths } = TILES[shape];
      this.columns = Math.max(2, Math.floor(width / leastWidths[width < 520 ? 0 : 1]));
      this.cellHeight = Math.max(1, Math.round((width / this.columns) * ratio) + below);
    }
    for (const count of counts) {
      if (hasHeadings) this.height += HEADING_HEIGHT;
      this.#groups.push({ first: this.total, count, top: this.height });
      this.total += count;
      this.height += Math.ceil(count / this.columns) * this.cellHeight;
    }
  }

  /** @param {number} group */
  headingTop(group) {
    return this.#groups[group].top - HEADING_HEIGHT;
  }

  /** @param {number} index */
  placeOf(index) {
    const { first, top } = this.#groups.findLast((group) => group.first <= index) ?? this.#groups[0];
    const row = Math.floor((index - first) / this.columns);
    return { top: top + row * this.cellHeight, column: (index - first) % this.columns };
  }

  /**
   * The first and last entries of the row that is nearest to a height.
   * @param {number} y
   */
  rowAt(y) {
    const group = this.#groups.findLast(({ top }) => top <= y) ?? this.#groups[0];
    const lastRow = Math.ceil(group.count / this.columns) - 1;
    const row = Math.max(0, Math.min(lastRow, Math.floor((y - group.top) / this.cellHeight)));
    const first = group.first + row * this.columns;
    return { first, last: Math.min(first + this.columns, group.first + group.count) - 1 };
  }
}
