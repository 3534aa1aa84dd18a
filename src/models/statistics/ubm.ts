// What statistics and factor models need from a background model, whichever its kind.
import { SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import { rowOf, zeroMatrix, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import { sum } from '../../numeric/vectors.js';
import {
  checkFullGmm,
  evaluateFullGmm,
  prepareFullGmm,
  termCount,
  type FullGmm,
  type PreparedFullGmm,
} from '../full-gmm/full-gmm.js';
import {
  centredSums,
  checkGmm,
  LEAST_PRUNED_COMPONENTS,
  prepareGmm,
  type FrameSums,
  type Gmm,
  type PreparedGmm,
} from '../gmm/gmm.js';

/** A universal background model. */
export type Ubm = Gmm | FullGmm;

/** Which background model some statistics belong to, and its means, which they are centred on. */
export interface UbmIdentity {
  readonly fingerprint: string;
  readonly means: Matrix;
}

/** Plain data, to share between threads or keep between calls. */
export interface PreparedUbm extends UbmIdentity {
  readonly kind: 'prepared-ubm';
  readonly mixture: PreparedGmm | PreparedFullGmm;
}

/** Float32 log-likelihoods leave a frame's largest posterior less certain than this, so it is in no fingerprint. */
const WITHIN_ROUNDING = 1e-6;

export function checkUbm(ubm: Ubm): void {
  if (ubm?.kind === 'gmm') return checkGmm(ubm, 'ubm');
  if (ubm?.kind === 'full-gmm') return checkFullGmm(ubm, 'ubm');
  throw new SonorantError('bad-option', {
    problem: 'The background model is not a GMM.',
    remedy: 'Give the `model` that trainGmm or trainFullGmm returned.',
  });
}

export function identityOf(ubm: Ubm): UbmIdentity {
  checkUbm(ubm);
  const spread = ubm.kind === 'gmm' ? ubm.variances : ubm.covariances;
  return { fingerprint: fingerprint([ubm.weights, ubm.means.data, spread.data]), means: ubm.means };
}

/** components × dimensions. */
export function variancesOf(ubm: Ubm): Matrix {
  if (ubm.kind === 'gmm') return ubm.variances;
  const { rows, cols } = ubm.means;
  const data = ubm.means.data.map((_, at) => ubm.covariances.data[at * cols + (at % cols)]);
  return { rows, cols, data };
}

/** With `prune`, posteriors under that fraction of their frame's largest are dropped and the rest rescaled. */
export function prepareUbm(ubm: Ubm, prune?: number): PreparedUbm {
  const identity = identityOf(ubm);
  const usual = ubm.means.rows < LEAST_PRUNED_COMPONENTS ? 0 : WITHIN_ROUNDING;
  const mixture = ubm.kind === 'gmm' ? prepareGmm(ubm, prune ?? usual) : prepareFullGmm(ubm, prune);
  return { kind: 'prepared-ubm', ...identity, mixture };
}

/** Takes sums of γ(x − a) and γ(x − a)² to those about a + `shift`, in place. */
export function moveOrigin({ zeroth, first, second }: FrameSums, shift: Float64Array): void {
  const dimensions = first.length / zeroth.length;
  for (let c = 0, at = 0; c < zeroth.length; c++) {
    for (let d = 0; d < dimensions; d++, at++) {
      if (second) second[at] += shift[at] * (zeroth[c] * shift[at] - 2 * first[at]);
      first[at] -= zeroth[c] * shift[at];
    }
  }
}

/** Overwrites `sums` with γ, γ(x − mean) and γ(x − mean)² over the blocks. Returns their log-likelihood. */
export function baumWelchSums(
  { mixture, means }: PreparedUbm,
  blocks: Iterable<Frames>,
  sums: FrameSums,
): number {
  for (const values of [sums.zeroth, sums.first, sums.second]) values?.fill(0);
  if (!('origin' in mixture)) return centredSums(mixture, blocks, sums);
  const { rows: components, cols: dimensions } = means;
  const terms = zeroMatrix(components, termCount(dimensions));
  let logLikelihood = 0;
  for (const frames of blocks) logLikelihood += sum(evaluateFullGmm(mixture, frames, terms));
  for (let c = 0; c < components; c++) {
    const row = rowOf(terms, c);
    sums.zeroth[c] = row[0];
    sums.first.set(row.subarray(1, 1 + dimensions), c * dimensions);
    for (let d = 0, at = 1 + dimensions; sums.second && d < dimensions; at += dimensions - d, d++)
      sums.second[c * dimensions + d] = row[at];
  }
  moveOrigin(
    sums,
    means.data.map((mean, at) => mean - mixture.origin[at % dimensions]),
  );
  return logLikelihood;
}
