import { SonorantError } from '../errors.js';
import { withHugePages } from './huge-pages.js';

export type FloatArray = Float32Array | Float64Array;

/** Row-major, a frame per row. Parameters are float64, the default. */
export interface Matrix<Data = Float64Array> {
  readonly rows: number;
  readonly cols: number;
  readonly data: Data;
}

/** Features: frames × dimensions, float32. */
export type Frames = Matrix<Float32Array>;

export function zeroMatrix(rows: number, cols: number): Matrix {
  return { rows, cols, data: withHugePages(new Float64Array(rows * cols)) };
}

export function zeroFrames(rows: number, cols: number): Frames {
  return { rows, cols, data: withHugePages(new Float32Array(rows * cols)) };
}

export function identityMatrix(size: number): Matrix {
  const identity = zeroMatrix(size, size);
  for (let i = 0; i < size; i++) identity.data[i * size + i] = 1;
  return identity;
}

/** A float64 matrix from equally long rows. */
export function matrixFromRows(rows: readonly ArrayLike<number>[]): Matrix {
  const matrix = zeroMatrix(rows.length, rows[0]?.length ?? 0);
  rows.forEach((row, index) => {
    if (row.length !== matrix.cols) {
      throw new SonorantError('bad-data', {
        problem: `Row ${index} has ${row.length} values, but row 0 has ${matrix.cols}.`,
        remedy: 'Give rows of one length.',
      });
    }
    matrix.data.set(row, index * matrix.cols);
  });
  return matrix;
}

/** A view of one row. */
export function rowOf<Data extends FloatArray>(matrix: Matrix<Data>, row: number): Data {
  return matrix.data.subarray(row * matrix.cols, (row + 1) * matrix.cols) as Data;
}

/** A view of rows `start` to `end`, the end excluded. */
export function rowRange<Data extends FloatArray>(
  matrix: Matrix<Data>,
  start: number,
  end: number,
): Matrix<Data> {
  const data = matrix.data.subarray(start * matrix.cols, end * matrix.cols) as Data;
  return { rows: end - start, cols: matrix.cols, data };
}

/** A copy of the given rows, in the given order. */
export function pickRows<Data extends FloatArray>(
  matrix: Matrix<Data>,
  rows: ArrayLike<number>,
): Matrix<Data> {
  const data = withHugePages(
    new (matrix.data.constructor as new (length: number) => Data)(rows.length * matrix.cols),
  );
  for (let i = 0; i < rows.length; i++) data.set(rowOf(matrix, rows[i]), i * matrix.cols);
  return { rows: rows.length, cols: matrix.cols, data };
}

/** The matrix itself if it is float64, else a copy. */
export function toFloat64({ rows, cols, data }: Matrix<ArrayLike<number>>): Matrix {
  return { rows, cols, data: data instanceof Float64Array ? data : new Float64Array(data) };
}

/** The matrix itself if it is float32, else a copy. */
export function toFrames({ rows, cols, data }: Matrix<ArrayLike<number>>): Frames {
  return { rows, cols, data: data instanceof Float32Array ? data : new Float32Array(data) };
}

/** Refuses a matrix whose data does not fill its shape. For matrices that come from users. */
export function checkShape({ rows, cols, data }: Matrix<ArrayLike<number>>, where: string): void {
  const whole = Number.isInteger(rows) && Number.isInteger(cols) && rows >= 0 && cols >= 0;
  if (whole && data?.length === rows * cols) return;
  throw new SonorantError('bad-data', {
    where,
    problem: `The matrix is ${rows} × ${cols} but holds ${data?.length ?? 'no'} values.`,
    remedy: 'Give { rows, cols, data } with rows × cols values in data.',
  });
}

/** The quick test: 0 × x is 0 for any finite x, and NaN otherwise. */
function allFinite(data: ArrayLike<number>): boolean {
  let a = 0;
  let b = 0;
  let i = data.length - 1;
  for (; i >= 3; i -= 4) {
    a += 0 * data[i] + 0 * data[i - 1];
    b += 0 * data[i - 2] + 0 * data[i - 3];
  }
  for (; i >= 0; i--) a += 0 * data[i];
  return a + b === 0;
}

/** Refuses NaN and infinity, naming the frame. `firstRow` is the frame number of the matrix's first row. */
export function checkFinite({ cols, data }: Matrix<ArrayLike<number>>, where: string, firstRow = 0): void {
  if (ArrayBuffer.isView(data) && allFinite(data)) return;
  for (let i = 0; i < data.length; i++) {
    if (Number.isFinite(data[i])) continue;
    throw new SonorantError('bad-data', {
      where,
      problem: `Frame ${firstRow + Math.floor(i / cols)}, dimension ${i % cols} is ${data[i]}.`,
      remedy: 'Remove this item, or compute its values again.',
    });
  }
}
