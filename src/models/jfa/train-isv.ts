import { rowOf, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import type { EmResult } from '../../em/contract.js';
import { subspaceExpectation, type SubspaceExpectation } from '../factors/subspace-expectation.js';
import { inferFactors } from '../factors/infer-factors.js';
import { addOffsets } from '../factors/subspace.js';
import { trainSubspace } from '../factors/train-subspace.js';
import { inPrecision } from '../../numeric/precision.js';
import { addScaledRows } from '../../numeric/scaled-rows.js';
import type { StatisticsSource } from '../statistics/statistics-data.js';
import { diagonalTerm, inferDiagonal, passingOffsets, type DiagonalTerm, type Isv } from './jfa.js';
import { speakerSums } from './linear-scoring.js';
import { diagonalGain, openSessions, type SessionOptions } from './speaker-sessions.js';

export interface IsvOptions extends SessionOptions {
  /** The rank of U. 50 by default, or that of `start`. */
  readonly rank?: number;
}

/** x with z = 0, then each speaker's z given x. U is then to explain F − N·D z with that same x. */
export const isvExpectation: SubspaceExpectation<DiagonalTerm & { readonly loadings: Matrix<FloatArray> }> =
  subspaceExpectation({ module: import.meta.url, name: 'isvExpectation' }, (subspace, block, fixed) => {
    const { zeroth, starts } = block;
    const x = inferFactors(subspace, block, true);
    const channels = passingOffsets(x.means, fixed.loadings);
    const left = speakerSums(block, starts);
    for (let s = 0; s < left.first.rows; s++) {
      for (let u = starts[s]; u < starts[s + 1]; u++)
        addScaledRows(rowOf(left.first, s), rowOf(channels, u), rowOf(zeroth, u), -1);
    }
    const z = inferDiagonal(fixed, left);
    addOffsets(block, z.offsets, -1, starts);
    return { ...x, gain: x.gain + diagonalGain(fixed, left, z.means) };
  });

/**
 * Trains the channel subspace of an ISV model on Baum-Welch statistics labelled by speaker (Vogt and Sridharan,
 * 2008). The objective is a lower bound on how much the model raises the log-likelihood of a frame. The
 * procedure only approximates EM, so that bound may fall.
 *
 * @example
 * ```ts
 * import { loadModel, trainIsv, type Gmm } from 'sonorant/models';
 * import { openStore } from 'sonorant/store';
 *
 * const ubm = loadModel<Gmm>('ubm.safetensors', 'gmm');
 * const { model } = await trainIsv(openStore('statistics'), { ubm, rank: 20 });
 * ```
 */
export async function trainIsv(source: StatisticsSource, options: IsvOptions): Promise<EmResult<Isv>> {
  const { ubm } = options;
  const { statistics, groups, channelLoadings, diagonal } = openSessions(
    'ISV',
    source,
    ['rank', options.rank],
    options,
  );
  const term = diagonalTerm(diagonal, ubm);
  const { model, ...progress } = await trainSubspace(
    {
      stage: 'ISV',
      expectation: isvExpectation,
      start: { loadings: channelLoadings, noise: ubm },
      statistics,
      groups,
      minimumDivergence: false,
      approximate: true,
      settings: diagonal,
      fixed: ({ loadings }, precision) => ({
        ...term,
        loadings: inPrecision({ ...loadings, data: loadings.data.subarray() }, precision),
      }),
    },
    options,
  );
  return { ...progress, model: { kind: 'isv', ubm, channelLoadings: model.loadings, diagonal } };
}
