import { refuseUnknown, SonorantError } from '../../core/errors.js';
import {
  checkFinite,
  checkShape,
  toFloat64,
  zeroMatrix,
  type FloatArray,
  type Matrix,
} from '../../core/arrays/matrix.js';
import { multiply } from '../../numeric/multiply.js';
import { addScaledRows, rowLengths } from '../../numeric/scaled-rows.js';
import { checkKind } from '../check-kind.js';

/** x becomes `matrix` (x − `mean`), or is scaled to the length sqrt(dimensions), as in Kaldi. */
export type TransformStep =
  | { readonly type: 'affine'; readonly mean: Float64Array; readonly matrix?: Matrix }
  | { readonly type: 'length' };

/** Steps that vectors go through in order. */
export interface VectorTransform {
  readonly kind: 'transform';
  readonly steps: readonly TransformStep[];
}

export const NO_TRANSFORM: VectorTransform = { kind: 'transform', steps: [] };

export function checkWidth(given: number, expected: number, where?: string): void {
  if (given === expected) return;
  throw new SonorantError('mismatch', {
    where,
    problem: `The vectors have ${given} dimensions, where ${expected} are needed.`,
    remedy: 'Use vectors from the extractor that the model was trained on.',
  });
}

/** Refuses a user's vectors unless they are well formed and finite. */
export function checkVectors(vectors: Matrix<FloatArray>, where: string): void {
  checkShape(vectors ?? {}, where);
  checkFinite(vectors, where);
}

/** A float64 copy with `mean` taken from each row. */
export function centredOn(vectors: Matrix<FloatArray>, mean: Float64Array): Matrix {
  const { rows, cols } = vectors;
  checkWidth(cols, mean.length);
  const data = new Float64Array(vectors.data);
  for (let row = 0, at = 0; row < rows; row++) for (let d = 0; d < cols; d++) data[at++] -= mean[d];
  return { rows, cols, data };
}

/** A float64 copy with each row scaled to this length. A row of zeros stays so. */
export function withLength(vectors: Matrix<FloatArray>, length: number): Matrix {
  const { rows, cols } = vectors;
  const [values, scaled] = [toFloat64(vectors), zeroMatrix(rows, cols)];
  const scales = rowLengths(values).map((own) => length / (own || 1));
  if (rows > 0) addScaledRows(scaled.data, values.data, scales);
  return scaled;
}

function applyStep(vectors: Matrix<FloatArray>, step: TransformStep): Matrix {
  if (step.type === 'length') return withLength(vectors, Math.sqrt(vectors.cols));
  if (step.type !== 'affine') return refuseUnknown('step of the transform', step, 'type');
  const centred = centredOn(vectors, step.mean);
  return step.matrix ? multiply(centred, step.matrix, { transposeB: true }) : centred;
}

/** Each row of `vectors` after the transform's steps, in a new float64 matrix. */
export function applyTransform(transform: VectorTransform, vectors: Matrix<FloatArray>): Matrix {
  checkKind(transform, 'transform');
  checkVectors(vectors, 'vectors');
  const [first, ...rest] = transform.steps;
  if (!first) return { rows: vectors.rows, cols: vectors.cols, data: new Float64Array(vectors.data) };
  return rest.reduce(applyStep, applyStep(vectors, first));
}

/** One transform that does each of these in turn. */
export function composeTransforms(...transforms: readonly VectorTransform[]): VectorTransform {
  for (const transform of transforms) checkKind(transform, 'transform');
  const steps = transforms.flatMap((transform) => transform.steps);
  let width: number | undefined;
  for (const step of steps) {
    if (step.type === 'length') continue;
    checkWidth(width ?? step.mean.length, step.mean.length);
    width = step.matrix?.rows ?? step.mean.length;
  }
  return { kind: 'transform', steps };
}
