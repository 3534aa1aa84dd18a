import { SonorantError } from '../../core/errors.js';
import {
  checkFinite,
  checkShape,
  pickRows,
  rowOf,
  toFloat64,
  toFrames,
  zeroMatrix,
  type FloatArray,
  type Matrix,
} from '../../core/matrix.js';
import { checkFrames } from '../check-frames.js';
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

export interface BaumWelchOptions {
  /** Whether to keep second-order sums, which residual variances need. No by default. */
  readonly second?: boolean;
  /** Whether to sum about each component's mean. Yes by default. */
  readonly centred?: boolean;
  /** Drops posteriors under this fraction of their frame's largest, for speed. 0 by default. */
  readonly prune?: number;
}

export function zeroStatistics(
  rows: number,
  means: Omit<Matrix, 'data'>,
  second = false,
): BaumWelchStatistics {
  const supervectors = (): Matrix => zeroMatrix(rows, means.rows * means.cols);
  return {
    zeroth: zeroMatrix(rows, means.rows),
    first: supervectors(),
    ...(second && { second: supervectors() }),
    centred: true,
  };
}

/** Takes every row's sums about an origin that is further by `sign` times the means, in place. */
export function shiftRows({ zeroth, first, second }: BaumWelchStatistics, means: Matrix, sign: 1 | -1): void {
  const shift = means.data.map((mean) => sign * mean);
  for (let u = 0; u < zeroth.rows; u++)
    moveOrigin(
      { zeroth: rowOf(zeroth, u), first: rowOf(first, u), second: second && rowOf(second, u) },
      shift,
    );
}

/**
 * The statistics of each utterance (frames × dimensions) under a background model, in memory. A prepared
 * model has its own `prune`. For a corpus, `buildStatistics` works in parallel and writes a store.
 */
export function computeStatistics(
  ubm: Ubm | PreparedUbm,
  utterances: readonly Matrix<FloatArray>[],
  { second = false, centred = true, prune }: BaumWelchOptions = {},
): BaumWelchStatistics {
  const prepared = ubm?.kind === 'prepared-ubm' ? ubm : prepareUbm(ubm, prune);
  const statistics = zeroStatistics(utterances.length, prepared.means, second);
  const noSpeech: number[] = [];
  utterances.forEach((frames, u) => {
    checkFrames(frames, prepared.means.cols);
    if (frames.rows === 0) noSpeech.push(u);
    const sums = baumWelchSums(prepared, [toFrames(frames)]);
    rowOf(statistics.zeroth, u).set(sums.zeroth);
    rowOf(statistics.first, u).set(sums.first);
    if (statistics.second) rowOf(statistics.second, u).set(sums.second);
  });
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
    checkFinite(sums, `statistics.${name}`);
  }
  if (statistics.zeroth.data.some((count) => count < 0)) refuse('A count is negative.');
}

/** A centred float64 copy of some rows. */
export function centredRows(
  statistics: BaumWelchStatistics,
  rows: ArrayLike<number>,
  means: Matrix,
  withSecond = false,
): BaumWelchStatistics {
  const pick = (sums: Matrix): Matrix => toFloat64(pickRows(sums, rows));
  const { zeroth, first, second } = statistics;
  const copy = {
    zeroth: pick(zeroth),
    first: pick(first),
    second: withSecond && second ? pick(second) : undefined,
    centred: true,
  };
  if (!statistics.centred) shiftRows(copy, means, 1);
  return copy;
}
