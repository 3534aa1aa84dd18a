import { SonorantError } from '../core/errors.js';
import { openNpy } from '../core/io/npy.js';
import { checkInteger } from '../core/options.js';
import { withFile } from '../core/platform.js';
import { readNumbers, type RangedArray } from '../core/io/ranged-array.js';
import { elementCount, type NumberArray, type Tensor } from '../core/arrays/tensor.js';
import type { Utterance } from './corpus.js';
import { locatedAtUtterance } from './utterance-audio.js';

/** Runs a job on an utterance's array, given its shape with time first. */
function withArray<Result>(
  utterance: Utterance,
  job: (array: RangedArray, shape: number[]) => Result,
): Result {
  const refuse = (problem: string, remedy: string): never => {
    throw new SonorantError('bad-data', { where: utterance.path, problem, remedy });
  };
  try {
    if (!utterance.timeAxis)
      refuse('This is audio, not precomputed features.', 'Extract its features first.');
    if (utterance.start || utterance.end !== undefined) {
      refuse('Precomputed features cannot be cut by seconds.', 'Remove the start and end columns.');
    }
    return withFile(utterance.path, (source) => {
      const array = openNpy(source);
      const { shape } = array;
      if (shape.length === 0 || shape.includes(0)) {
        refuse(`The array's shape is (${shape.join(', ')}), so it has no frames.`, 'Remove this item.');
      }
      if (shape.length === 1) return job(array, [shape[0], 1]);
      return job(
        array,
        utterance.timeAxis === 'first' ? [...shape] : [...shape.slice(-1), ...shape.slice(0, -1)],
      );
    });
  } catch (error) {
    throw locatedAtUtterance(utterance, error);
  }
}

/** The shape of an utterance's precomputed features, time first, from the file's header alone. */
export function utteranceFeatureShape(utterance: Utterance): number[] {
  return withArray(utterance, (_, shape) => shape);
}

/**
 * Frames `start` to `end` of an utterance's precomputed features, as float32 with time on the first axis and
 * the other axes in their order: [frames, dimensions] for a matrix, and [frames, 1] for a vector.
 */
export function readUtteranceFeatures(
  utterance: Utterance,
  range: { readonly start?: number; readonly end?: number } = {},
): Tensor<Float32Array> {
  return withArray(utterance, (array, [frames, ...rest]) => {
    const start = checkInteger('start', range.start ?? 0, 0, frames);
    const end = checkInteger('end', range.end ?? frames, start, frames);
    const shape = [end - start, ...rest];
    if (utterance.timeAxis === 'first' || array.shape.length === 1) {
      return { shape, data: new Float32Array(readNumbers(array, start, end)) };
    }
    const stored: NumberArray = readNumbers(array);
    const width = elementCount(rest);
    const data = new Float32Array((end - start) * width);
    for (let col = 0; col < width; col++) {
      for (let frame = start; frame < end; frame++)
        data[(frame - start) * width + col] = stored[col * frames + frame];
    }
    return { shape, data };
  });
}
