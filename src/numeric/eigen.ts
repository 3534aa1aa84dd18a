import { identityMatrix, pickRows, rowOf, type Matrix } from '../core/arrays/matrix.js';
import { addScaled, dot, indexOfLargest } from './vectors.js';

export interface Eigen {
  /** Largest first. */
  readonly values: Float64Array;
  /** A unit eigenvector in each row, signed so that its largest element is positive. */
  readonly vectors: Matrix;
}

/** basis a basisᵀ is tridiagonal; `beside[i]` joins rows i and i + 1. */
interface Tridiagonal {
  readonly diagonal: Float64Array;
  readonly beside: Float64Array;
  readonly basis: Matrix;
}

// Householder reflections (Golub and Van Loan, Matrix Computations, section 8.3).
function tridiagonalise(matrix: Matrix): Tridiagonal {
  const size = matrix.rows;
  const a = { ...matrix, data: matrix.data.slice() };
  const basis = identityMatrix(size);
  const beside = new Float64Array(size);
  for (let k = 0; k < size - 1; k++) {
    const v = rowOf(a, k).slice(k + 1);
    const tail = (i: number): Float64Array => rowOf(a, k + 1 + i).subarray(k + 1);
    beside[k] = (v[0] > 0 ? -1 : 1) * Math.sqrt(dot(v, v));
    if (beside[k] === 0) continue;
    v[0] -= beside[k];
    const beta = 2 / dot(v, v);
    const w = v.map((_, i) => beta * dot(tail(i), v));
    addScaled(w, v, (-beta * dot(w, v)) / 2);
    const projection = new Float64Array(size);
    for (let i = 0; i < v.length; i++) {
      addScaled(tail(i), w, -v[i]);
      addScaled(tail(i), v, -w[i]);
      addScaled(projection, rowOf(basis, k + 1 + i), v[i]);
    }
    for (let i = 0; i < v.length; i++) addScaled(rowOf(basis, k + 1 + i), projection, -beta * v[i]);
  }
  return { diagonal: Float64Array.from({ length: size }, (_, i) => a.data[i * size + i]), beside, basis };
}

// One implicit QR step with Wilkinson's shift, on rows `first` to `last`.
function chaseBulge({ diagonal, beside, basis }: Tridiagonal, first: number, last: number): void {
  const half = (diagonal[last - 1] - diagonal[last]) / 2;
  const edge = beside[last - 1];
  const shift =
    diagonal[last] - (edge * edge) / (half + (half < 0 ? -1 : 1) * Math.sqrt(half * half + edge * edge));
  let x = diagonal[first] - shift;
  let bulge = beside[first];
  for (let k = first; k < last; k++) {
    const radius = Math.sqrt(x * x + bulge * bulge);
    const [cos, sin] = radius === 0 ? [1, 0] : [x / radius, bulge / radius];
    if (k > first) beside[k - 1] = radius;
    const [p, q, r] = [diagonal[k], beside[k], diagonal[k + 1]];
    diagonal[k] = cos * cos * p + 2 * cos * sin * q + sin * sin * r;
    diagonal[k + 1] = p + r - diagonal[k];
    x = beside[k] = cos * sin * (r - p) + (cos * cos - sin * sin) * q;
    if (k + 1 < last) {
      bulge = sin * beside[k + 1];
      beside[k + 1] *= cos;
    }
    const { cols, data } = basis;
    for (let j = k * cols; j < (k + 1) * cols; j++) {
      const upper = data[j];
      data[j] = cos * upper + sin * data[j + cols];
      data[j + cols] = cos * data[j + cols] - sin * upper;
    }
  }
}

/** The eigendecomposition of a finite symmetric matrix. */
export function symmetricEigen(matrix: Matrix): Eigen {
  // At unit scale no square overflows, and an absolute threshold says when an element is negligible.
  const scale = matrix.data.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  if (!matrix.data.every(Number.isFinite))
    throw new RangeError('Cannot decompose a matrix that is not finite.');
  const form = tridiagonalise({ ...matrix, data: matrix.data.map((value) => value / scale) });
  const { diagonal, beside, basis } = form;
  const joined = (i: number): boolean =>
    Math.abs(beside[i]) > Number.EPSILON * (Math.abs(diagonal[i]) + Math.abs(diagonal[i + 1]) + 1e-3);
  for (let last = matrix.rows - 1; last > 0;) {
    let first = last;
    while (first > 0 && joined(first - 1)) first--;
    if (first === last) last--;
    else chaseBulge(form, first, last);
  }
  const order = Array.from(diagonal.keys()).sort((i, j) => diagonal[j] - diagonal[i]);
  const vectors = pickRows(basis, order);
  for (let i = 0; i < vectors.rows; i++) {
    const vector = rowOf(vectors, i);
    if (vector[indexOfLargest(vector.map(Math.abs))] < 0) addScaled(vector, vector, -2);
  }
  return { values: Float64Array.from(order, (i) => diagonal[i] * scale), vectors };
}
