import { SonorantError } from '../../core/errors.js';
import { rowOf, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import { indexRange } from '../../core/random.js';
import { copyFloats, type Precision } from '../../numeric/precision.js';
import { viewRows } from '../../store/open-store.js';
import type { Store } from '../../store/store.js';
import { blockStatistics, roundedBlock, shiftRows, zeroStatistics } from './statistics.js';
import type { BaumWelchStatistics, CentredRows, StatisticsMemory } from './statistics.js';

/** What a store of statistics says of itself, as `provenance.statistics`. */
export interface StatisticsFacts {
  /** The fingerprint of the background model. */
  readonly ubm: string;
  readonly components: number;
  readonly dimensions: number;
  readonly centred: boolean;
  readonly second: boolean;
  readonly prune: number;
}

export function isStatisticsStore({ provenance, arrays }: Store): boolean {
  return provenance.statistics !== undefined && arrays.some(({ name }) => name === 'zeroth');
}

export function statisticsFactsOf(store: Store): StatisticsFacts {
  if (isStatisticsStore(store)) return store.provenance.statistics as StatisticsFacts;
  throw new SonorantError('mismatch', {
    where: store.path,
    problem: 'This store does not hold Baum-Welch statistics.',
    remedy: 'Compute them from it with `buildStatistics`, and give that store.',
  });
}

function fillRows<Rows extends CentredRows<FloatArray>>(
  rows: Rows,
  store: Store,
  items: ArrayLike<number>,
): Rows {
  for (let row = 0; row < items.length; row++) {
    for (const array of ['zeroth', 'first', 'second'] as const) {
      const sums = rows[array];
      if (!sums) continue;
      const stored = viewRows(store, items[row], { array }, true);
      if (stored.rows > 0) copyFloats(rowOf(sums, row), stored.data as FloatArray);
      else rowOf(sums, row).fill(0);
    }
  }
  return rows;
}

export function readStatisticsInto(
  memory: StatisticsMemory,
  store: Store,
  items: ArrayLike<number>,
  withSecond = false,
): BaumWelchStatistics {
  const { ubm, components, dimensions, centred, second } = statisticsFactsOf(store);
  const statistics = memory(items.length, { rows: components, cols: dimensions }, second && withSecond);
  const noSpeech = Array.from(items, (_, row) => row).filter(
    (row) => store.rowCount(items[row], 'zeroth') === 0,
  );
  return { ...fillRows(statistics, store, items), centred, ubm, noSpeech };
}

/** A task's block, about `means`. It is float32 if that is asked for and the store is centred already. */
export function readCentred(
  store: Store,
  items: ArrayLike<number>,
  means: Matrix,
  precision?: Precision,
  withSecond = false,
): CentredRows<FloatArray> {
  const { centred, second } = statisticsFactsOf(store);
  if (centred && precision === 'float32')
    return fillRows(roundedBlock(items.length, means, second && withSecond), store, items);
  const read = readStatisticsInto(blockStatistics, store, items, withSecond);
  if (!centred) shiftRows(read, means, 1);
  return { zeroth: read.zeroth, first: read.first, second: read.second };
}

/**
 * Some items of a store that `buildStatistics` wrote, or all, as float64 matrices with a row for each.
 * Second-order sums are read if the store has them, unless `second` is false.
 */
export function readStatistics(
  store: Store,
  items: ArrayLike<number> = indexRange(store.length),
  options: { readonly second?: boolean } = {},
): BaumWelchStatistics {
  return readStatisticsInto(zeroStatistics, store, items, options.second !== false);
}
