// Enrollment and linear scoring (Glembek et al., 2009) for ISV, JFA and relevance MAP.
import { SonorantError } from '../../core/errors.js';
import {
  checkShape,
  rowOf,
  toFloat64,
  zeroMatrix,
  type FloatArray,
  type Matrix,
} from '../../core/arrays/matrix.js';
import { checkInteger } from '../../core/options.js';
import { multiply } from '../../numeric/multiply.js';
import { addVector, scaleCells } from '../../numeric/scaled-rows.js';
import { sum } from '../../numeric/vectors.js';
import { inferFactors } from '../factors/infer-factors.js';
import { addOffsets, blockRows, offsetsOf, type ExactOption, type Sums } from '../factors/subspace.js';
import { checkedGroups, dealGroups, groupCount, sumGroups } from '../groups.js';
import { preparedOnce } from '../prepared-once.js';
import { centredRows, checkStatistics, type BaumWelchStatistics } from '../statistics/statistics.js';
import { inferDiagonal, prepareJfa, removeChannels, type Isv, type Jfa, type PreparedJfa } from './jfa.js';

export interface EnrollOffsetsOptions extends ExactOption {
  /** The rows of each speaker's recordings. By default each row is a speaker. */
  readonly speakers?: readonly ArrayLike<number>[];
  /** How often y, x and z are each estimated, given the others. 3 by default. */
  readonly rounds?: number;
}

/** A row for each speaker. */
export interface SpeakerOffsets {
  /** V y + D z: how the speaker's means differ from the UBM's, components · dimensions wide. */
  readonly offsets: Matrix;
  /** The speaker factors. ISV has none, so no columns. */
  readonly y: Matrix;
  readonly z: Matrix;
}

const prepared = preparedOnce<Isv | Jfa, PreparedJfa>(prepareJfa);
const preparedExactly = preparedOnce((model: Isv | Jfa) => prepareJfa(model, undefined, { exact: true }));
const ready = (model: Isv | Jfa | PreparedJfa, { exact }: ExactOption): PreparedJfa =>
  model?.kind === 'prepared-jfa' ? model : (exact ? preparedExactly : prepared)(model);

export function speakerSums({ zeroth, first }: Sums, starts: Uint32Array): Sums {
  return { zeroth: sumGroups(zeroth, starts), first: sumGroups(first, starts) };
}

/** Gauss-Seidel, from zeros. `left` is always what the current y, x and z leave unexplained. */
function enrollBlock(model: PreparedJfa, left: Sums, starts: Uint32Array, rounds: number): SpeakerOffsets {
  const { speaker, channel } = model;
  const held: Partial<Record<'y' | 'x' | 'z', Matrix>> = {};

  function reestimate(
    name: keyof typeof held,
    infer: (sums: Sums) => { means: Matrix; offsets: Matrix },
  ): Matrix {
    const groups = name === 'x' ? undefined : starts;
    if (held[name]) addOffsets(left, held[name], 1, groups);
    const { means, offsets } = infer(groups ? speakerSums(left, groups) : left);
    addOffsets(left, (held[name] = offsets), -1, groups);
    return means;
  }
  const within = (subspace: typeof speaker) => (sums: Sums) => {
    const { means } = inferFactors(subspace, sums);
    return { means, offsets: offsetsOf(means, subspace.loadings) };
  };

  let y = zeroMatrix(starts.length - 1, 0);
  for (let round = 1; ; round++) {
    if (speaker.loadings.cols > 0) y = reestimate('y', within(speaker));
    if (channel.loadings.cols > 0) reestimate('x', within(channel));
    const z = reestimate('z', (sums) => inferDiagonal(model, sums));
    if (round < rounds && (held.y || held.x)) continue;
    const offsets = held.z as Matrix;
    if (held.y) addVector(offsets.data, held.y.data);
    return { offsets, y, z };
  }
}

/** Each speaker's offset from the UBM, from the statistics of one or more recordings. */
export function enrollOffsets(
  model: Isv | Jfa | PreparedJfa,
  statistics: BaumWelchStatistics,
  options: EnrollOffsetsOptions = {},
): SpeakerOffsets {
  const jfa = ready(model, options);
  const { means } = jfa.ubm;
  const rounds = checkInteger('rounds', options.rounds ?? 3, 1);
  checkStatistics(statistics, jfa.ubm);
  const groups = checkedGroups(options.speakers, statistics.zeroth.rows);
  const [offsets, y, z] = [means.data.length, jfa.speaker.loadings.cols, means.data.length].map((cols) =>
    zeroMatrix(groupCount(groups), cols),
  );
  const all = { offsets, y, z };
  let done = 0;
  for (const block of dealGroups(groups, blockRows(means, Math.max(y.cols, jfa.channel.loadings.cols)))) {
    const found = enrollBlock(jfa, centredRows(statistics, block.rows, means), block.starts, rounds);
    for (const name of ['offsets', 'y', 'z'] as const)
      all[name].data.set(found[name].data, done * all[name].cols);
    done += groupCount(block);
  }
  return all;
}

/**
 * utterances × (components · dimensions): Σ⁻¹ (F − N·U x) / frames, with x estimated against the UBM.
 * An utterance with no speech gets zeros.
 */
export function testVectors(
  model: Isv | Jfa | PreparedJfa,
  statistics: BaumWelchStatistics,
  options: ExactOption = {},
): Matrix {
  const { ubm, channel, precisions } = ready(model, options);
  checkStatistics(statistics, ubm);
  const vectors = zeroMatrix(statistics.zeroth.rows, precisions.length);
  const everyRow = checkedGroups(undefined, vectors.rows);
  for (const { rows } of dealGroups(everyRow, blockRows(ubm.means, channel.loadings.cols))) {
    const left = centredRows(statistics, rows, ubm.means);
    removeChannels(channel, left);
    const scales = Float64Array.from(rows, (_, u) => 1 / (sum(rowOf(left.zeroth, u)) || Infinity));
    scaleCells(vectors.data.subarray(rows[0] * vectors.cols), left.first.data, scales, precisions);
  }
  return vectors;
}

/** speakers × utterances: each of `enrollOffsets`' offsets times each of `testVectors`' rows. */
export function linearScores(offsets: Matrix<FloatArray>, tests: Matrix<FloatArray>): Matrix {
  checkShape(offsets, 'offsets');
  checkShape(tests, 'tests');
  if (offsets.cols === tests.cols)
    return multiply(toFloat64(offsets), toFloat64(tests), { transposeB: true });
  throw new SonorantError('mismatch', {
    problem: `The offsets have ${offsets.cols} values, and the test vectors ${tests.cols}.`,
    remedy: 'Compute both with one model.',
  });
}
