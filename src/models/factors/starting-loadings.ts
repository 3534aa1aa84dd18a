import { SonorantError } from '../../core/errors.js';
import { toFloat64, zeroMatrix, type Matrix } from '../../core/arrays/matrix.js';
import { checkInteger } from '../../core/options.js';
import { fillUniform } from '../../core/random.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import type { EmOptions } from '../../em/contract.js';
import { identityOf, variancesOf, type Ubm, type UbmIdentity } from '../statistics/ubm.js';
import { checkSubspaceCapacity } from './subspace-capacity.js';
import { checkLoadings } from './subspace.js';

const MOST_RANK = 4096;
/** A random start spreads the means by this fraction of their variance. */
const START_VARIANCE = 0.1;

/** Refuses a starting model that was built on another background model. */
export function checkStartUbm(start: { readonly ubm?: Ubm } | undefined, ubm: UbmIdentity): void {
  if (!start?.ubm || identityOf(start.ubm).fingerprint === ubm.fingerprint) return;
  throw new SonorantError('mismatch', {
    problem: 'The starting model was trained on another background model.',
    remedy: 'Give that one, and statistics computed under it.',
  });
}

/** The rank asked for, lowered with a warning to the `most` that the data supports, for the reason given. */
export function supportedRank(
  name: string,
  wanted: number,
  most: number,
  reason: string,
  work: WorkOptions,
): number {
  if (checkInteger(name, wanted, 1, MOST_RANK) <= most) return wanted;
  warn(work, `${name} is lowered from ${wanted} to ${most}, the most that ${reason} can support.`);
  return most;
}

/** A copy of the `given` loadings, or else seeded random ones of the rank that `chooseRank` gives. */
export function startingLoadings(
  ubm: Ubm,
  { name, given, rank, seed = 0 }: { name: string; given?: Matrix; rank?: number; seed?: number },
  options: EmOptions,
  chooseRank: () => number,
): Matrix {
  if (given) checkLoadings(given, ubm.means, `start.${name}`);
  const chosen = given?.cols ?? chooseRank();
  checkSubspaceCapacity({ components: ubm.means.rows, dimensions: ubm.means.cols, rank: chosen }, options);
  if (given) {
    if (given.cols > 0 && given.cols === (rank ?? given.cols))
      return toFloat64({ ...given, data: given.data.slice() });
    throw new SonorantError('bad-option', {
      problem: `The starting model's ${name} have rank ${given.cols}${rank === undefined ? '' : `, not ${rank}`}.`,
      remedy: 'Give either a rank or a start that has one.',
    });
  }
  const variances = variancesOf(ubm).data;
  const { rows, cols, data } = zeroMatrix(variances.length, chosen);
  fillUniform(data, seed, 'starting loadings', name);
  for (let row = 0, at = 0; row < rows; row++) {
    const reach = Math.sqrt((3 * START_VARIANCE * variances[row]) / cols);
    for (let r = 0; r < cols; r++, at++) data[at] = 2 * reach * data[at] - reach;
  }
  return { rows, cols, data };
}
