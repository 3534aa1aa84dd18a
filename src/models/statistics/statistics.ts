import { SonorantError } from '../../core/errors.js';
import {
  checkFinite,
  checkShape,
  rowOf,
  zeroMatrix,
  type FloatArray,
  type Frames,
  type Matrix,
} from '../../core/arrays/matrix.js';
import { reusableMatrix } from '../../core/arrays/reusable.js';
import { counted } from '../../core/text/text.js';
import { reusableFloats } from '../../numeric/precision.js';
import { firstNonFinite } from '../../numeric/samples.js';
import type { FrameSums } from '../gmm/gmm.js';
import { framesThatCount, type FrameMask } from './frame-mask.js';
import {
  baumWelchSums,
  moveOrigin,
  prepareUbm,
  type PreparedUbm,
  type Ubm,
  type UbmIdentity,
} from './ubm.js';

/** Baum-Welch statistics, a row for each utterance. Supervectors are component-major: `c × dimensions + d`. */
export interface BaumWelchStatistics {
  /** utterances × components: sums of posteriors. */
  readonly zeroth: Matrix;
  /** utterances × (components · dimensions): frames summed with those weights. */
  readonly first: Matrix;
  /** The same for the frames' squares. */
  readonly second?: Matrix;
  /** Whether each component's mean was taken from the frames first. */
  readonly centred: boolean;
  /** The fingerprint of the background model. If it is given, a model built on another refuses them. */
  readonly ubm?: string;
  /** The rows that had no frames, and so hold zeros. */
  readonly noSpeech?: readonly number[];
}

/** Some rows of centred statistics, for a step that may take them in float32. */
export interface CentredRows<Data = Float64Array> {
  readonly zeroth: Matrix<Data>;
  readonly first: Matrix<Data>;
  readonly second?: Matrix<Data>;
}

export interface BaumWelchOptions {
  /** Whether to keep second-order sums, which residual variances need. No by default. */
  readonly second?: boolean;
  /** Whether to sum about each component's mean. Yes by default. */
  readonly centred?: boolean;
  /** Drops posteriors under this fraction of their frame's largest, for speed. 0 is exact. By default only those lost in rounding. */
  readonly prune?: number;
}

export interface ComputeStatisticsOptions extends BaumWelchOptions {
  /** For each utterance, which of its frames count. All by default. */
  readonly masks?: readonly FrameMask[];
}

/** Where statistics get their memory. */
export type StatisticsMemory = (
  rows: number,
  means: Omit<Matrix, 'data'>,
  second?: boolean,
) => BaumWelchStatistics;

function memoryFrom([zeroth, first, second]: readonly (typeof zeroMatrix)[]): StatisticsMemory {
  return (rows, means, withSecond = false) => ({
    zeroth: zeroth(rows, means.rows),
    first: first(rows, means.rows * means.cols),
    ...(withSecond && { second: second(rows, means.rows * means.cols) }),
    centred: true,
  });
}

export const zeroStatistics: StatisticsMemory = memoryFrom([zeroMatrix, zeroMatrix, zeroMatrix]);

/** Memory for one place in the code. It holds old values, and the next call on this thread overwrites it. */
export const reusableStatistics = (): StatisticsMemory =>
  memoryFrom([reusableMatrix(), reusableMatrix(), reusableMatrix()]);

/** A task's current block. */
export const blockStatistics: StatisticsMemory = reusableStatistics();

const roundedMemory = [reusableFloats(), reusableFloats(), reusableFloats()];

/** The same in float32. */
export function roundedBlock(
  rows: number,
  means: Omit<Matrix, 'data'>,
  second = false,
): CentredRows<FloatArray> {
  return {
    zeroth: roundedMemory[0](rows, means.rows, 'float32'),
    first: roundedMemory[1](rows, means.rows * means.cols, 'float32'),
    ...(second && { second: roundedMemory[2](rows, means.rows * means.cols, 'float32') }),
  };
}

export function sumsOfRow({ zeroth, first, second }: BaumWelchStatistics, row: number): FrameSums {
  return { zeroth: rowOf(zeroth, row), first: rowOf(first, row), second: second && rowOf(second, row) };
}

/** Takes every row's sums about an origin that is further by `sign` times the means, in place. */
export function shiftRows(statistics: BaumWelchStatistics, means: Matrix, sign: 1 | -1): void {
  const shift = means.data.map((mean) => sign * mean);
  for (let u = 0; u < statistics.zeroth.rows; u++) moveOrigin(sumsOfRow(statistics, u), shift);
}

/** Overwrites each row with the centred sums of that utterance. */
export function fillStatistics(
  statistics: BaumWelchStatistics,
  ubm: PreparedUbm,
  blocksOf: (row: number) => Iterable<Frames>,
): BaumWelchStatistics {
  for (let u = 0; u < statistics.zeroth.rows; u++) baumWelchSums(ubm, blocksOf(u), sumsOfRow(statistics, u));
  return statistics;
}

/**
 * The statistics of each utterance (frames × dimensions) under a background model, in memory. A prepared
 * model has its own `prune`. For a corpus, `buildStatistics` works in parallel and writes a store.
 */
export function computeStatistics(
  ubm: Ubm | PreparedUbm,
  utterances: readonly Matrix<FloatArray>[],
  { second = false, centred = true, prune, masks }: ComputeStatisticsOptions = {},
): BaumWelchStatistics {
  const prepared = ubm?.kind === 'prepared-ubm' ? ubm : prepareUbm(ubm, prune);
  const statistics = zeroStatistics(utterances.length, prepared.means, second);
  if (masks && masks.length !== utterances.length) {
    const problem = `There are ${counted(masks.length, 'mask')} for ${counted(utterances.length, 'utterance')}.`;
    throw new SonorantError('mismatch', { problem, remedy: 'Give one for each.' });
  }
  fillStatistics(statistics, prepared, (u) =>
    framesThatCount(utterances[u], prepared.means.cols, masks?.[u], `masks[${u}]`),
  );
  const noSpeech = Array.from(utterances.keys()).filter((u) => !rowOf(statistics.zeroth, u).some(Boolean));
  if (!centred) shiftRows(statistics, prepared.means, -1);
  return { ...statistics, centred, ubm: prepared.fingerprint, noSpeech };
}

export function checkSameUbm(recorded: unknown, ubm: UbmIdentity, where?: string): void {
  if (recorded === undefined || recorded === ubm.fingerprint) return;
  throw new SonorantError('mismatch', {
    where,
    problem: 'These statistics were computed under another background model.',
    remedy: 'Compute them again with this one.',
  });
}

/** Refuses a user's statistics unless they are well formed, finite, and of this background model. */
export function checkStatistics(statistics: BaumWelchStatistics, ubm: UbmIdentity): void {
  const refuse = (problem: string): never => {
    const remedy = 'Give what computeStatistics or readStatistics returns for this background model.';
    throw new SonorantError('bad-data', { where: 'statistics', problem, remedy });
  };
  if (!statistics?.zeroth || !statistics.first || typeof statistics.centred !== 'boolean')
    refuse('They need zeroth, first and centred.');
  checkSameUbm(statistics.ubm, ubm, 'statistics');
  const { rows } = statistics.zeroth;
  for (const name of ['zeroth', 'first', 'second'] as const) {
    const sums = statistics[name];
    if (!sums) continue;
    const cols = name === 'zeroth' ? ubm.means.rows : ubm.means.data.length;
    checkShape(sums, `statistics.${name}`);
    if (sums.rows !== rows || sums.cols !== cols)
      refuse(`${name} is ${sums.rows} × ${sums.cols}, where ${rows} × ${cols} is needed.`);
    if (!(sums.data instanceof Float64Array) || firstNonFinite(sums.data) >= 0)
      checkFinite(sums, `statistics.${name}`);
  }
  if (statistics.zeroth.data.some((count) => count < 0)) refuse('A count is negative.');
}

const copiedStatistics = reusableStatistics();

/** A centred float64 copy of some rows, which the next call overwrites. */
export function centredRows(
  statistics: BaumWelchStatistics,
  rows: ArrayLike<number>,
  means: Matrix,
  withSecond = false,
): BaumWelchStatistics {
  const copy = copiedStatistics(rows.length, means, withSecond && statistics.second !== undefined);
  for (const name of ['zeroth', 'first', 'second'] as const) {
    const [from, to] = [statistics[name], copy[name]];
    for (let i = 0; from && to && i < rows.length; i++) to.data.set(rowOf(from, rows[i]), i * to.cols);
  }
  if (!statistics.centred) shiftRows(copy, means, 1);
  return copy;
}
