import { SonorantError } from '../errors.js';
import { checkInteger } from '../options.js';
import { indexTexts } from './text-index.js';
import { compareText, decodeUtf8, formatBytes, listSome } from './text.js';

/** Texts end to end as UTF-8, with no object for each: text i is `bytes[offsets[i]..offsets[i + 1]]`. */
export interface TextColumn {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly offsets: Uint32Array;
}

/** Metadata of a corpus or store: a row per item, every cell text, and '' for no value. Plain data. */
export interface Table {
  readonly length: number;
  readonly columns: readonly TextColumn[];
}

/** A column as numbers: row i holds `names[codes[i]]`. Names are sorted. */
export interface Categories {
  readonly names: readonly string[];
  readonly codes: Int32Array;
}

const MOST_COLUMN_BYTES = 2 ** 32 - 1;
const encoder = new TextEncoder();

export function textAt({ bytes, offsets }: TextColumn, row: number): string {
  return decodeUtf8(bytes.subarray(offsets[row], offsets[row + 1]));
}

export function findColumn(table: Table, name: string): TextColumn | undefined {
  return table.columns.find((column) => column.name === name);
}

/** A column that must exist. `where` names the table in the error. */
export function columnOf(table: Table, name: string, where?: string): TextColumn {
  const column = findColumn(table, name);
  if (column) return column;
  const names = table.columns.map((other) => other.name);
  throw new SonorantError('bad-data', {
    where,
    problem: `There is no column "${name}".`,
    remedy: `Add it to the manifest, or name one of: ${listSome(names, 12)}.`,
  });
}

export function textsOf(column: TextColumn): string[] {
  return Array.from({ length: column.offsets.length - 1 }, (_, row) => textAt(column, row));
}

/** Every cell of one column, such as the `speaker` of each utterance of a corpus or item of a store. */
export function columnTexts(table: Table, name: string): string[] {
  return textsOf(columnOf(table, name));
}

/** One row, by column name. */
export function recordAt(table: Table, row: number): Record<string, string> {
  checkInteger('row', row, 0, table.length - 1);
  return Object.fromEntries(table.columns.map((column) => [column.name, textAt(column, row)]));
}

const knownCategories = new WeakMap<TextColumn, Categories>();

/** Decodes each distinct text once and caches the result by column, because the first batch waits for this. */
export function categoriesOf(column: TextColumn): Categories {
  const known = knownCategories.get(column);
  if (known) return known;
  const { firstRows } = indexTexts(column);
  const distinct: [name: string, row: number][] = [];
  firstRows.forEach((first, row) => first === row && distinct.push([textAt(column, row), row]));
  distinct.sort(([a], [b]) => compareText(a, b));
  const codes = new Int32Array(firstRows.length);
  distinct.forEach(([, row], code) => (codes[row] = code));
  for (let row = 0; row < codes.length; row++) codes[row] = codes[firstRows[row]];
  const categories = { names: distinct.map(([name]) => name), codes };
  knownCategories.set(column, categories);
  return categories;
}

/** The rows of each category, in order. All are views of one array. */
export function rowsByCategory({ names, codes }: Categories): Uint32Array[] {
  const starts = new Uint32Array(names.length + 1);
  for (const code of codes) starts[code + 1]++;
  for (let code = 0; code < names.length; code++) starts[code + 1] += starts[code];
  const rows = new Uint32Array(codes.length);
  const next = starts.slice();
  codes.forEach((code, row) => (rows[next[code]++] = row));
  return names.map((_, code) => rows.subarray(starts[code], starts[code + 1]));
}

export interface ColumnBuilder {
  push(text: string): void;
  finish(): TextColumn;
}

export function columnBuilder(name: string): ColumnBuilder {
  let bytes = new Uint8Array(256);
  let offsets = new Uint32Array(64);
  let length = 0;
  return {
    push(text) {
      const used = offsets[length];
      const needed = used + 3 * text.length;
      if (needed > MOST_COLUMN_BYTES) {
        throw new SonorantError('limit', {
          problem: `Column "${name}" holds more than ${formatBytes(MOST_COLUMN_BYTES)} of text.`,
          remedy: 'Drop the column, or divide the corpus.',
        });
      }
      if (needed > bytes.length) {
        const larger = new Uint8Array(Math.min(2 * needed, MOST_COLUMN_BYTES));
        larger.set(bytes.subarray(0, used));
        bytes = larger;
      }
      if (length + 2 > offsets.length) {
        const larger = new Uint32Array(2 * offsets.length);
        larger.set(offsets);
        offsets = larger;
      }
      offsets[++length] = used + encoder.encodeInto(text, bytes.subarray(used)).written;
    },
    finish: () => ({ name, bytes: bytes.slice(0, offsets[length]), offsets: offsets.slice(0, length + 1) }),
  };
}

export function textColumn(name: string, texts: Iterable<string>): TextColumn {
  const builder = columnBuilder(name);
  for (const text of texts) builder.push(text);
  return builder.finish();
}

/** A table from equally long lists of texts, by column name. */
export function tableFromColumns(columns: Readonly<Record<string, readonly string[]>>): Table {
  const entries = Object.entries(columns);
  const length = entries[0]?.[1].length ?? 0;
  const uneven = entries.find(([, texts]) => texts.length !== length);
  if (uneven) {
    throw new SonorantError('bad-data', {
      problem: `Column "${uneven[0]}" has ${uneven[1].length} rows, but "${entries[0][0]}" has ${length}.`,
      remedy: 'Give every column a value for every row.',
    });
  }
  return { length, columns: entries.map(([name, texts]) => textColumn(name, texts)) };
}

/** The table with this column added, or put in place of the one of its name. */
export function withColumn(table: Table, column: TextColumn): Table {
  const columns = findColumn(table, column.name)
    ? table.columns.map((other) => (other.name === column.name ? column : other))
    : [...table.columns, column];
  return { length: table.length, columns };
}

/** A copy of the given rows, in the given order. */
export function selectRows(table: Table, rows: ArrayLike<number>): Table {
  const columns = table.columns.map(({ name, bytes, offsets }) => {
    const kept = new Uint32Array(rows.length + 1);
    for (let i = 0; i < rows.length; i++) kept[i + 1] = kept[i] + offsets[rows[i] + 1] - offsets[rows[i]];
    const copy = new Uint8Array(kept[rows.length]);
    for (let i = 0; i < rows.length; i++)
      copy.set(bytes.subarray(offsets[rows[i]], offsets[rows[i] + 1]), kept[i]);
    return { name, bytes: copy, offsets: kept };
  });
  return { length: rows.length, columns };
}
