import { checkCapacity } from '../../core/work/capacity.js';
import type { EmOptions } from '../../em/contract.js';
import { packedLength } from '../../numeric/cholesky.js';
import type { SubspaceSizes } from './subspace-expectation.js';

/**
 * Refuses a subspace that cannot be trained here. Its loadings, their weighted form and their sums are each
 * components × dimensions × rank; its Gram matrices and their sums are each components × rank²/2.
 */
export function checkSubspaceCapacity(
  { components, dimensions, rank }: SubspaceSizes,
  options: EmOptions,
): void {
  const loadings = Float64Array.BYTES_PER_ELEMENT * components * dimensions * rank;
  const grams = Float64Array.BYTES_PER_ELEMENT * components * packedLength(rank);
  const path = options.checkpoints;
  checkCapacity(
    `Training at rank ${rank} with ${components} components`,
    {
      memory: 3 * loadings + 2 * grams,
      disk: path === undefined ? undefined : { path, bytes: 2 * loadings + grams },
      smaller: 'Lower `rank` or `components`',
    },
    options,
  );
}
