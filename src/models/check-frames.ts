import { SonorantError } from '../core/errors.js';
import { checkFinite, checkShape, type FloatArray, type Matrix } from '../core/arrays/matrix.js';

export function checkDimensions(given: number, expected: number, where?: string): void {
  if (given === expected) return;
  throw new SonorantError('mismatch', {
    where,
    problem: `The data has ${given} dimensions, but the model has ${expected}.`,
    remedy: 'Use the feature settings that the model was trained with.',
  });
}

/** Refuses a user's frames unless they are well formed, finite and as wide as the model's. */
export function checkFrames(frames: Matrix<FloatArray>, dimensions: number): void {
  checkShape(frames, 'frames');
  checkDimensions(frames.cols, dimensions);
  checkFinite(frames, 'frames');
}
