import { SonorantError } from '../../core/errors.js';
import { rowOf } from '../../core/arrays/matrix.js';
import { indexRange } from '../../core/random.js';
import type { Store } from '../../store/store.js';
import { zeroStatistics, type BaumWelchStatistics, type StatisticsMemory } from './statistics.js';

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

export function readStatisticsInto(
  memory: StatisticsMemory,
  store: Store,
  items: ArrayLike<number>,
  withSecond = false,
): BaumWelchStatistics {
  const { ubm, components, dimensions, centred, second } = statisticsFactsOf(store);
  const statistics = memory(items.length, { rows: components, cols: dimensions }, second && withSecond);
  const noSpeech: number[] = [];
  for (let row = 0; row < items.length; row++) {
    if (store.rowCount(items[row], 'zeroth') === 0) noSpeech.push(row);
    for (const array of ['zeroth', 'first', 'second'] as const) {
      const sums = statistics[array];
      if (sums && store.readInto(sums.data, row * sums.cols, items[row], { array }) === 0)
        rowOf(sums, row).fill(0);
    }
  }
  return { ...statistics, centred, ubm, noSpeech };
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
