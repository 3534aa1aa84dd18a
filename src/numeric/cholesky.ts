import { zeroMatrix, type FloatArray, type Matrix } from '../core/arrays/matrix.js';
import { callKernel } from './kernels.js';
import { multiply } from './multiply.js';

/** Of a = lower lowerᵀ. */
export interface Cholesky {
  readonly lower: Matrix;
  /** lower⁻¹, which whitens data whose covariance is a. */
  readonly inverseLower: Matrix;
  /** log det a. */
  readonly logDeterminant: number;
}

/** Factors a symmetric matrix from its upper triangle. Undefined if it is singular to working precision. */
export function cholesky(a: Matrix): Cholesky | undefined {
  const size = a.rows;
  const lower = zeroMatrix(size, size);
  const inverseLower = zeroMatrix(size, size);
  if (!callKernel('cholesky', size, a.data, lower.data, inverseLower.data)) return undefined;
  let logDeterminant = 0;
  for (let i = 0; i < size; i++) logDeterminant += 2 * Math.log(lower.data[i * size + i]);
  return { lower, inverseLower, logDeterminant };
}

/** The inverse of the matrix that was factored. */
export function inverseOf({ inverseLower }: Cholesky): Matrix {
  return multiply(inverseLower, inverseLower, { transposeA: true });
}

/** Values in a packed symmetric matrix: its upper triangle, row by row. */
export function packedLength(size: number): number {
  return (size * (size + 1)) / 2;
}

export function packSymmetric(
  { rows: size, data }: Matrix,
  packed: Float64Array = new Float64Array(packedLength(size)),
): Float64Array {
  for (let i = 0, at = 0; i < size; at += size - i, i++)
    packed.set(data.subarray(i * size + i, (i + 1) * size), at);
  return packed;
}

/** Fills each row of `packed` with aᵀ b, which must be symmetric, for the next equal share of their rows. */
export function packedProducts(
  a: Matrix<FloatArray>,
  b: Matrix<FloatArray>,
  packed: Matrix<FloatArray>,
): void {
  const kernel = a.data instanceof Float32Array ? 'packed_products_f32' : 'packed_products_f64';
  callKernel(kernel, packed.rows, a.rows / packed.rows, a.cols, a.data, b.data, packed.data);
}

export function unpackSymmetric<Data extends FloatArray = Float64Array>(
  packed: FloatArray,
  size: number,
  full = zeroMatrix(size, size) as Matrix<Data>,
): Matrix<Data> {
  for (let i = 0, at = 0; i < size; i++) {
    for (let j = i; j < size; j++) full.data[i * size + j] = full.data[j * size + i] = packed[at++];
  }
  return full;
}

/** Σ log values[i], with one logarithm for as many values as their product can hold. */
function logProduct(values: Float64Array, start: number, end: number): number {
  let [total, product] = [0, 1];
  for (let i = start; i < end; i++) {
    product *= values[i];
    if (product > 1e-100 && product < 1e100) continue;
    total += Math.log(product);
    product = 1;
  }
  return total + Math.log(product);
}

const MOMENTS = { none: 0, covariance: 1, 'second-moment': 2 } as const;

/**
 * Turns Gaussians in information form into moments, in place. Row u of `precisions` is a packed P and row u
 * of `vectors` is b, which becomes the mean P⁻¹b. P becomes P⁻¹ with 'covariance', and P⁻¹ + mean meanᵀ with
 * 'second-moment'. Returns each log det P. A row whose P is singular to working precision gets −Infinity, and
 * stays as it was; in float32 that is any P that would leave fewer than about four digits.
 */
export function attemptPosteriors(
  precisions: Matrix<FloatArray>,
  vectors: Matrix<FloatArray>,
  moments: keyof typeof MOMENTS,
): Float64Array {
  const { rows: count, cols: size } = vectors;
  const pivots = new Float64Array(count * size);
  const kernel = vectors.data instanceof Float32Array ? 'gaussian_posteriors_f32' : 'gaussian_posteriors_f64';
  callKernel(kernel, count, size, MOMENTS[moments], precisions.data, vectors.data, pivots);
  const logDeterminants = new Float64Array(count);
  for (let u = 0; u < count; u++) logDeterminants[u] = 2 * logProduct(pivots, u * size, (u + 1) * size);
  return logDeterminants;
}

/** The same, but undefined if any P is singular. */
export function gaussianPosteriors(...given: Parameters<typeof attemptPosteriors>): Float64Array | undefined {
  const logDeterminants = attemptPosteriors(...given);
  return logDeterminants.includes(-Infinity) ? undefined : logDeterminants;
}
