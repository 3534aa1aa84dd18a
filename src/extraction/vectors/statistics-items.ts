// Which frames each row of a statistics store sums.
import { SonorantError } from '../../core/errors.js';
import { indexRange } from '../../core/random.js';
import { selectRows, textColumn, withColumn, type Table } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { isMatrixSource, itemsOf, type FrameSource } from '../../em/frame-source.js';

/** Rows `start` up to `end` of a matrix, or of one item of a store. */
export interface StatisticsRange {
  /** The store's item, by id. */
  readonly item?: string;
  readonly start: number;
  readonly end: number;
  /** By default `ITEM:START-END`, or for a matrix `START-END`. */
  readonly id?: string;
  /** Cells to add to the item's own, such as `{ speaker: 'anna' }`. */
  readonly columns?: Readonly<Record<string, string>>;
  /** What errors call it. */
  readonly where?: string;
}

/** A row of statistics for each item (a matrix is one), for each row of the input, or for each range. */
export type StatisticsUnit = 'item' | 'row' | readonly StatisticsRange[];

/** Row i covers rows `starts[i]` up to `ends[i]` of item `items[i]`. */
export interface StatisticsItems {
  readonly table: Table;
  readonly items: Uint32Array;
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
}

/** A store and a matrix, seen alike. A matrix is one item, with no name. */
interface Input {
  readonly table: Table;
  readonly items: Uint32Array;
  readonly rowCount: (item: number) => number;
  readonly indexOf: (id: string | undefined) => number;
  readonly nameOf: (item: number, rows: string) => string;
}

const MOST_ROWS = 50_000_000;

function inputOf(source: FrameSource): Input {
  if (isMatrixSource(source)) {
    return {
      table: { length: 1, columns: [textColumn('id', ['all'])] },
      items: indexRange(1),
      rowCount: () => source.rows,
      indexOf: (id) => (id ? -1 : 0),
      nameOf: (_, rows) => rows,
    };
  }
  const { store, items } = itemsOf(source);
  return {
    table: store.table,
    items: Uint32Array.from(items),
    rowCount: (item) => store.rowCount(item),
    indexOf: (id) => (id ? store.indexOf(id) : store.length === 1 ? 0 : -1),
    nameOf: (item, rows) => `${store.idAt(item)}:${rows}`,
  };
}

function eachRow({ table, items: given, rowCount, nameOf }: Input): StatisticsItems {
  const count = given.reduce((total, item) => total + rowCount(item), 0);
  if (count > MOST_ROWS) {
    throw new SonorantError('limit', {
      problem: `The input has ${counted(count, 'row')}, and at most ${counted(MOST_ROWS, 'row')} can each have statistics.`,
      remedy: 'Compute them for each item or range instead.',
    });
  }
  const [items, starts] = [new Uint32Array(count), new Uint32Array(count)];
  let at = 0;
  for (const item of given) {
    items.fill(item, at, at + rowCount(item));
    starts.set(indexRange(rowCount(item)), at);
    at += rowCount(item);
  }
  function* ids(): Generator<string> {
    for (let i = 0; i < count; i++) yield nameOf(items[i], String(starts[i]));
  }
  const named = withColumn(selectRows(table, items), textColumn('id', ids()));
  return { table: named, items, starts, ends: starts.map((start) => start + 1) };
}

function itemOfRange({ indexOf, rowCount }: Input, range: StatisticsRange, position: number): number {
  const { start, end, where = `range ${position}` } = range;
  const item = indexOf(range.item);
  if (item < 0) {
    throw new SonorantError('bad-data', {
      where,
      problem: range.item ? `The input has no item "${range.item}".` : 'The range names no item.',
      remedy: "Give one of the store's ids as `item`, or none for a matrix.",
    });
  }
  if (Number.isInteger(start) && Number.isInteger(end) && start >= 0 && start < end && end <= rowCount(item))
    return item;
  throw new SonorantError('bad-data', {
    where,
    problem: `Rows ${start} to ${end} are not a range within ${counted(rowCount(item), 'row')}.`,
    remedy: 'Give whole numbers of rows, counted from 0, with the end excluded.',
  });
}

/** Of a subset of a store, only the ranges in its items. */
function eachRange(input: Input, given: readonly StatisticsRange[]): StatisticsItems {
  const named = Uint32Array.from(given, (range, position) => itemOfRange(input, range, position));
  const chosen = new Set(input.items);
  const ranges = given.filter((_, i) => chosen.has(named[i]));
  const items = named.filter((item) => chosen.has(item));
  const ids = ranges.map(({ id, start, end }, i) => id || input.nameOf(items[i], `${start}-${end}`));
  const cells = ranges.map(({ columns = {} }) => new Map(Object.entries(columns)));
  let table = selectRows(input.table, items);
  for (const name of new Set(cells.flatMap((row) => [...row.keys()])))
    table = withColumn(
      table,
      textColumn(
        name,
        cells.map((row) => row.get(name) ?? ''),
      ),
    );
  return {
    table: withColumn(table, textColumn('id', ids)),
    items,
    starts: Uint32Array.from(ranges, ({ start }) => start),
    ends: Uint32Array.from(ranges, ({ end }) => end),
  };
}

export function statisticsItems(source: FrameSource, per: StatisticsUnit): StatisticsItems {
  const input = inputOf(source);
  if (per === 'row') return eachRow(input);
  if (per !== 'item') return eachRange(input, per);
  const { table, items, rowCount } = input;
  return {
    table: selectRows(table, items),
    items,
    starts: new Uint32Array(items.length),
    ends: items.map(rowCount),
  };
}
