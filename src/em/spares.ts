import type { Executor } from '../core/work/executor.js';
import { sharedZeros } from '../core/work/shared-zeros.js';
import type { EmStatistics } from './contract.js';

/** One training's memory for `large` statistics, which threads fill in place. */
export interface Spares {
  /** Arrays of these lengths. They may hold old values. */
  take(lengths: Readonly<Record<string, number>>, executor: Executor): EmStatistics;
  giveBack(statistics: EmStatistics): void;
}

export function createSpares(): Spares {
  const free: EmStatistics[] = [];
  return {
    take(lengths, executor) {
      const old = free.pop();
      const arrayOf = (name: string, length: number): Float64Array =>
        old?.[name]?.length === length ? old[name] : sharedZeros(length, executor);
      return Object.fromEntries(
        Object.entries(lengths).map(([name, length]) => [name, arrayOf(name, length)]),
      );
    },
    giveBack: (statistics) => void free.push(statistics),
  };
}

export function zeroed(statistics: EmStatistics): EmStatistics {
  for (const values of Object.values(statistics)) values.fill(0);
  return statistics;
}
