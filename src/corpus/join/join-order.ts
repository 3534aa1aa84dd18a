// Which rows of several tables a join takes, and in what order.
import { SonorantError } from '../../core/errors.js';
import { checkChoice, checkNumber } from '../../core/options.js';
import { indexRange, keyedRandom, sampleDistinct } from '../../core/random.js';
import { findColumn, textAt, type Table } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';

export interface JoinOrderOptions {
  /** Interleaves the inputs in these proportions. By default they follow one another. */
  readonly weights?: readonly number[];
  /**
   * `all` (the default) keeps every item, so the proportions hold until an input runs out. `first` ends there,
   * and takes a seeded sample of the other inputs.
   */
  readonly until?: 'all' | 'first';
  readonly seed?: number;
}

/** Row i of the result is row `rows[i]` of input `inputs[i]`. */
export interface JoinOrder {
  readonly inputs: Uint32Array;
  readonly rows: Uint32Array;
}

/** An augmented copy has a number from 1, and follows its original. */
export function copyTest(table: Table): (row: number) => boolean {
  const copies = findColumn(table, 'original') && findColumn(table, 'copy');
  return (row) => !!copies && !['', '0'].includes(textAt(copies, row));
}

function checkOptions(count: number, { weights, until = 'all' }: JoinOrderOptions): void {
  checkChoice('`until`', until, ['all', 'first']);
  weights?.forEach((weight) => checkNumber('A weight', weight, 1e-9));
  if (weights ? weights.length === count : until === 'all') return;
  throw new SonorantError('bad-option', {
    problem: `There are ${counted(weights?.length ?? 0, 'weight')} for ${counted(count, 'input')}.`,
    remedy: 'Give `weights` with one for each.',
  });
}

/** Each input keeps its own order, and an utterance's augmented copies stay with it. */
export function joinOrder(tables: readonly Table[], options: JoinOrderOptions): JoinOrder {
  checkOptions(tables.length, options);
  const { weights, until, seed = 0 } = options;
  const isCopy = tables.map(copyTest);
  let queues = tables.map(({ length }, input) =>
    indexRange(length).filter((row) => row === 0 || !isCopy[input](row)),
  );
  if (weights && until === 'first') {
    const rounds = Math.min(...queues.map(({ length }, input) => length / weights[input]));
    queues = queues.map((queue, input) => {
      const size = Math.round(rounds * weights[input]);
      return Uint32Array.from(
        sampleDistinct(queue.length, size, keyedRandom(seed, 'join', input)),
        (at) => queue[at],
      ).sort();
    });
  }

  const taken = tables.map(() => 0);
  // An input's utterance k is due at (k + ½) / weight, which spreads each input evenly.
  const dueAt = (input: number): number =>
    taken[input] === queues[input].length
      ? Infinity
      : weights
        ? (taken[input] + 0.5) / weights[input]
        : input;
  const most = tables.reduce((total, { length }) => total + length, 0);
  const [inputs, rows] = [new Uint32Array(most), new Uint32Array(most)];
  for (let length = 0; ;) {
    const next = taken.reduce((best, _, input) => (dueAt(input) < dueAt(best) ? input : best), 0);
    if (dueAt(next) === Infinity)
      return { inputs: inputs.subarray(0, length), rows: rows.subarray(0, length) };
    let row = queues[next][taken[next]++];
    do [inputs[length], rows[length++]] = [next, row++];
    while (row < tables[next].length && isCopy[next](row));
  }
}
