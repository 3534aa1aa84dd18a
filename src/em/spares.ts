import type { Executor } from '../core/work/executor.js';
import { giveUpMemory, spareMemoryOf } from '../core/work/shared-zeros.js';
import type { EmStatistics } from './contract.js';

/** One training's memory for `large` statistics, which threads fill in place. */
export interface Spares {
  /** Arrays of these lengths. They may hold old values. */
  take(lengths: Readonly<Record<string, number>>, executor: Executor): EmStatistics;
  giveBack(statistics: EmStatistics): void;
  /** Leaves what was given back to later trainings. */
  close(): void;
}

export function createSpares(): Spares {
  const free: EmStatistics[] = [];
  return {
    take(lengths, executor) {
      const old = free.pop();
      const arrayOf = (name: string, length: number): Float64Array =>
        old?.[name]?.length === length
          ? old[name]
          : new Float64Array(spareMemoryOf(executor)(length * Float64Array.BYTES_PER_ELEMENT));
      return Object.fromEntries(
        Object.entries(lengths).map(([name, length]) => [name, arrayOf(name, length)]),
      );
    },
    giveBack: (statistics) => void free.push(statistics),
    close: () => giveUpMemory(free.splice(0).flatMap((statistics) => Object.values(statistics))),
  };
}

export function zeroed(statistics: EmStatistics): EmStatistics {
  for (const values of Object.values(statistics)) values.fill(0);
  return statistics;
}

export interface TrainingSpares extends Readonly<Record<'shards' | 'total', Spares>> {
  readonly posteriors: Uint8Array[];
  /** Leaves it all to the next training, once no task is under way. */
  close(): void;
}

const idlePosteriors = new WeakMap<Executor, WeakRef<Uint8Array[]>>();

/** Memory for the large statistics of shards and of their total, and on the wide route for posteriors. */
export function trainingSpares(executor: Executor, isWide: boolean): TrainingSpares {
  const [shards, total] = [createSpares(), createSpares()];
  const posteriors = (isWide && idlePosteriors.get(executor)?.deref()?.splice(0)) || [];
  function close(): void {
    shards.close();
    total.close();
    if (isWide) idlePosteriors.set(executor, new WeakRef(posteriors));
  }
  return { shards, total, posteriors, close };
}
