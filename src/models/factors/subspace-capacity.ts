import { checkCapacity } from '../../core/work/capacity.js';
import type { EmOptions } from '../../em/contract.js';
import { packedLength } from '../../numeric/cholesky.js';
import type { SubspaceSizes } from './subspace-expectation.js';
import type { ExactOption } from './subspace.js';

/**
 * Refuses a subspace that cannot be trained here. Its loadings, their weighted form and their sums are each
 * components × dimensions × rank; its Gram matrices and their sums are each components × rank²/2.
 * The weighted form and the Gram matrices are float32, unless the training is exact.
 */
export function checkSubspaceCapacity(
  { components, dimensions, rank }: SubspaceSizes,
  options: EmOptions & ExactOption,
): void {
  const loadings = Float64Array.BYTES_PER_ELEMENT * components * dimensions * rank;
  const grams = Float64Array.BYTES_PER_ELEMENT * components * packedLength(rank);
  const path = options.checkpoints;
  checkCapacity(
    `Training at rank ${rank} with ${components} components`,
    {
      memory: 2 * loadings + grams + (options.exact ? 1 : 0.5) * (loadings + grams),
      disk: path === undefined ? undefined : { path, bytes: 2 * loadings + grams },
      smaller: 'Lower `rank` or `components`',
    },
    options,
  );
}
