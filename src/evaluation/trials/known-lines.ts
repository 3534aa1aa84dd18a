// A long trial list names the same speakers and recordings again and again. Once the careful reader has accepted
// a cell in a column, later lines made only of such cells are recognised in place, with no string made.
import type { Layout } from './trial-layout.js';

const LINE_FEED = 10;
const RETURN = 13;
const FNV_BASIS = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
const PLAIN_SCORE = /^-?\d+(\.\d+)?(e[-+]?\d+)?$/;

/** The cells seen in one column, each with what it stands for, in an open-addressed hash table. */
class KnownCells {
  private slots = new Int32Array(64).fill(-1);
  private readonly texts: string[] = [];
  private readonly hashes: number[] = [];
  private readonly values: number[] = [];

  /** The value of `text.slice(start, end)`, or -1. */
  find(text: string, start: number, end: number, hash: number): number {
    const { slots, texts, hashes } = this;
    const mask = slots.length - 1;
    for (let slot = (hash ^ (hash >>> 15)) & mask; slots[slot] >= 0; slot = (slot + 1) & mask) {
      const entry = slots[slot];
      const known = texts[entry];
      if (hashes[entry] !== hash || known.length !== end - start) continue;
      let at = start;
      while (at < end && text.charCodeAt(at) === known.charCodeAt(at - start)) at++;
      if (at === end) return this.values[entry];
    }
    return -1;
  }

  add(cell: string, value: number): void {
    let hash = FNV_BASIS;
    for (let at = 0; at < cell.length; at++) hash = Math.imul(hash ^ cell.charCodeAt(at), FNV_PRIME);
    if (this.find(cell, 0, cell.length, hash) >= 0) return;
    const count = this.texts.push(cell);
    this.hashes.push(hash);
    this.values.push(value);
    if (2 * count <= this.slots.length) return this.place(count - 1);
    this.slots = new Int32Array(4 * this.slots.length).fill(-1);
    for (let entry = 0; entry < count; entry++) this.place(entry);
  }

  private place(entry: number): void {
    const [hash, mask] = [this.hashes[entry], this.slots.length - 1];
    let slot = (hash ^ (hash >>> 15)) & mask;
    while (this.slots[slot] >= 0) slot = (slot + 1) & mask;
    this.slots[slot] = entry;
  }
}

export class KnownLines {
  /** For each column of the line last recognised, what its cell stands for. */
  readonly values: Int32Array;
  /** That line's score as written, if the layout has one. */
  score = '';
  private readonly columns: KnownCells[];
  private readonly layout: Layout;

  constructor(layout: Layout) {
    const width = 1 + Math.max(...Object.values(layout.at));
    this.layout = layout;
    this.values = new Int32Array(width);
    this.columns = Array.from({ length: width }, () => new KnownCells());
  }

  /** Remembers the cells of a trial as standing for `values`, if its line is nothing but those cells. */
  learn(line: string, cells: readonly string[]): void {
    const { delimiter, header, at } = this.layout;
    if (cells.length !== this.columns.length || line.includes('"') || cells.join(delimiter) !== line) return;
    this.columns.forEach((known, column) => {
      if (column !== at.score && cells[column] !== header?.[column])
        known.add(cells[column], this.values[column]);
    });
  }

  /** Reads the line at `start` if its cells are all known, and returns where the next begins. Otherwise -1. */
  recognise(text: string, start: number): number {
    const { columns, values, layout } = this;
    const delimiter = layout.delimiter.charCodeAt(0);
    let end = start;
    let code = 0;
    for (let column = 0; column < columns.length; column++, start = ++end) {
      if (column > 0 && code !== delimiter) return -1;
      let hash = FNV_BASIS;
      for (; end < text.length; end++) {
        code = text.charCodeAt(end);
        if (code === delimiter || code === LINE_FEED || code === RETURN) break;
        hash = Math.imul(hash ^ code, FNV_PRIME);
      }
      if (end >= text.length) return -1;
      if (column === layout.at.score) {
        if (!PLAIN_SCORE.test((this.score = text.slice(start, end)))) return -1;
      } else if ((values[column] = columns[column].find(text, start, end, hash)) < 0) return -1;
    }
    if (code === LINE_FEED) return end;
    return code === RETURN && text[end] === '\n' ? end + 1 : -1;
  }
}
