import { SonorantError } from '../../core/errors.js';
import type { Matrix } from '../../core/arrays/matrix.js';
import { checkNumber } from '../../core/options.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { cholesky, type Cholesky } from '../../numeric/cholesky.js';
import { clamp } from '../../numeric/clamp.js';
import { diagonalOf, plusDiagonal, scaled } from '../../numeric/combine.js';
import { dot, sum } from '../../numeric/vectors.js';

export interface ShrinkageOptions extends WorkOptions {
  /**
   * Moves each covariance this fraction of the way to a multiple of the identity; `'auto'` estimates the
   * fraction. 0 by default. A covariance that would be singular gets `'auto'`, with a warning.
   */
  readonly shrinkage?: number | 'auto';
}

const LEAST_AUTOMATIC = 1e-6;
/** A dimension is redundant if the others leave less than this share of its variance. Squared, it marks a constant. */
const REDUNDANT = 1e-10;

/** Oracle approximating shrinkage (Chen, Wiesel, Eldar and Hero, 2010), in the form that scikit-learn uses. */
function estimatedShrinkage(covariance: Matrix, samples: number): number {
  const squaredTrace = sum(diagonalOf(covariance)) ** 2;
  const squares = dot(covariance.data, covariance.data);
  const spread = (samples + 1) * (squares - squaredTrace / covariance.rows);
  return spread > 0 ? clamp((squares + squaredTrace) / spread, LEAST_AUTOMATIC, 1) : 1;
}

function safeFactor(covariance: Matrix, typical: number): Cholesky | undefined {
  const factor = cholesky(covariance);
  const variances = diagonalOf(covariance);
  const isSafe = (pivot: number, d: number): boolean =>
    pivot ** 2 > REDUNDANT * Math.max(variances[d], REDUNDANT * typical);
  return factor && diagonalOf(factor.lower).every(isSafe) ? factor : undefined;
}

/** A covariance with `freedom` degrees of freedom, made safe to invert, and its factor. `name` is for messages. */
export function regularised(
  covariance: Matrix,
  freedom: number,
  name: string,
  options: ShrinkageOptions,
): { covariance: Matrix; factor: Cholesky } {
  const { shrinkage = 0 } = options;
  const typical = sum(diagonalOf(covariance)) / covariance.rows;
  const shrunk = (by: number): Matrix => plusDiagonal(scaled(covariance, 1 - by), by * typical);
  if (shrinkage !== 'auto') {
    const asked = shrunk(checkNumber('shrinkage', shrinkage, 0, 1));
    const factor = shrinkage > 0 || freedom >= covariance.rows ? safeFactor(asked, typical) : undefined;
    if (factor) return { covariance: asked, factor };
  }
  const fraction = estimatedShrinkage(covariance, freedom);
  const factor = safeFactor(shrunk(fraction), typical);
  if (!factor) {
    throw new SonorantError('bad-data', {
      problem: `The ${name} is ${typical === 0 ? 'zero: the vectors are copies of each other' : 'beyond float64'}.`,
      remedy: 'Give vectors of different recordings, at a moderate scale.',
    });
  }
  const action = `shrunk by ${fraction.toPrecision(2)} towards the identity`;
  if (shrinkage === 'auto') note(options, `The ${name} is ${action}.`);
  else
    warn(
      options,
      `The ${name} is singular, so it is ${action}. More data or fewer dimensions would avoid that.`,
    );
  return { covariance: shrunk(fraction), factor };
}
