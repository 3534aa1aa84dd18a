import { checkCapacity } from '../core/work/capacity.js';
import type { EmOptions } from './contract.js';

/**
 * Refuses a training that cannot fit, for a model of `values` numbers whose statistics are about as many.
 * The driver holds the model, its prepared form, the sums and the next model; a task, its own sums.
 */
export function checkTrainingCapacity(
  stage: string,
  values: number,
  smaller: string,
  options: EmOptions,
): void {
  const bytes = Float64Array.BYTES_PER_ELEMENT * values;
  const disk =
    options.checkpoints === undefined ? undefined : { path: options.checkpoints, bytes: 2 * bytes };
  checkCapacity(options.stage ?? stage, { memory: 4 * bytes, taskMemory: bytes, disk, smaller }, options);
}
