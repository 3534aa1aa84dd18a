import { zeroMatrix, type Matrix } from '../core/arrays/matrix.js';

export function scaled(matrix: Matrix, scale: number): Matrix {
  return { ...matrix, data: matrix.data.map((value) => scale * value) };
}

/** a + scale × b. */
export function plus(a: Matrix, b: Matrix, scale = 1): Matrix {
  return { ...a, data: a.data.map((value, at) => value + scale * b.data[at]) };
}

export function diagonalOf({ rows, cols, data }: Matrix): Float64Array {
  return Float64Array.from({ length: rows }, (_, i) => data[i * cols + i]);
}

/** A square matrix with `values`, or one value, added along its diagonal. */
export function plusDiagonal(matrix: Matrix, values: Float64Array | number): Matrix {
  const data = matrix.data.slice();
  for (let i = 0; i < matrix.rows; i++)
    data[i * (matrix.cols + 1)] += typeof values === 'number' ? values : values[i];
  return { ...matrix, data };
}

/** Each row times its own factor. */
export function scaledRows(matrix: Matrix, factors: Float64Array): Matrix {
  return { ...matrix, data: matrix.data.map((value, at) => value * factors[Math.floor(at / matrix.cols)]) };
}

/** (a + aᵀ) / 2, which removes what rounding left unsymmetric. */
export function symmetrised({ rows, cols, data }: Matrix): Matrix {
  return {
    rows,
    cols,
    data: data.map((value, at) => (value + data[(at % cols) * cols + Math.floor(at / cols)]) / 2),
  };
}

/** Matrices with the same rows, side by side. */
export function sideBySide(...parts: readonly Matrix[]): Matrix {
  const joined = zeroMatrix(
    parts[0].rows,
    parts.reduce((total, { cols }) => total + cols, 0),
  );
  for (let row = 0, at = 0; row < joined.rows; row++) {
    for (const { cols, data } of parts) {
      joined.data.set(data.subarray(row * cols, (row + 1) * cols), at);
      at += cols;
    }
  }
  return joined;
}

/** A copy of columns `start` up to `end`. */
export function columnRange({ rows, cols, data }: Matrix, start: number, end: number): Matrix {
  const part = zeroMatrix(rows, end - start);
  for (let row = 0; row < rows; row++)
    part.data.set(data.subarray(row * cols + start, row * cols + end), row * part.cols);
  return part;
}
