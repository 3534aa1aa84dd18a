// A matrix that stays in its .npy file, so that the frame trainers hold only the shards that they are working on.
import { zeroFrames, type FloatArray, type Frames, type Matrix } from '../core/arrays/matrix.js';
import { SonorantError } from '../core/errors.js';
import { ArrayInBlocks, fingerprint } from '../core/fingerprint.js';
import { openNpy } from '../core/io/npy.js';
import { readNumbers, rowBlocks, type RangedArray } from '../core/io/ranged-array.js';
import { files, withFile } from '../core/platform.js';

type Precision = 'float32' | 'float64';

/** Plain data, for a task's input. */
export interface MatrixFile {
  readonly path: string;
  readonly rows: number;
  readonly cols: number;
  /** Of the matrix in memory, whatever the file holds. */
  readonly precision: Precision;
  /** The size and time of the file, on which all machines agree. */
  readonly version: string;
}

const fileOfMatrix = new WeakMap<object, MatrixFile>();

const precisionOf = ({ dtype }: RangedArray): Precision =>
  dtype === 'float32' || dtype === 'float16' ? 'float32' : 'float64';
const zeros = (precision: Precision, length: number): FloatArray =>
  precision === 'float32' ? new Float32Array(length) : new Float64Array(length);

function versionOf(path: string): string {
  const info = files().stat(path);
  return `${info?.size} ${info?.modified}`;
}

function withArray<Result>({ path, version }: MatrixFile, job: (array: RangedArray) => Result): Result {
  return withFile(path, (source) => {
    if (versionOf(path) === version) return job(openNpy(source));
    throw new SonorantError('mismatch', {
      where: path,
      problem: 'The file was rewritten while this job was reading it.',
      remedy: 'Run the job again.',
    });
  });
}

/** Fills `into` with the rows from `first` on. */
function copyRows(array: RangedArray, first: number, into: Matrix<FloatArray>): void {
  for (const [start, end] of rowBlocks({ dtype: array.dtype, shape: [into.rows, into.cols] }))
    into.data.set(readNumbers(array, first + start, first + end), start * into.cols);
}

/** All of an array with one or two axes. */
export function wholeMatrix(array: RangedArray): Matrix<FloatArray> {
  const [rows, cols = 1] = array.shape;
  const matrix = { rows, cols, data: zeros(precisionOf(array), rows * cols) };
  copyRows(array, 0, matrix);
  return matrix;
}

/** The same matrix, whose `data` is read at first use. Code that asks `fileOf` never uses it. */
export function matrixInFile(path: string, array: RangedArray): Matrix<FloatArray> {
  const [rows, cols = 1] = array.shape;
  const file = {
    path: files().path.resolve(path),
    rows,
    cols,
    precision: precisionOf(array),
    version: versionOf(path),
  };
  let data: FloatArray | undefined;
  const matrix = {
    rows,
    cols,
    get data() {
      return (data ??= withArray(file, wholeMatrix).data);
    },
  };
  fileOfMatrix.set(matrix, file);
  return matrix;
}

export function fileOf(matrix: object): MatrixFile | undefined {
  return fileOfMatrix.get(matrix);
}

/** Fills `into` with the rows from `first` on. */
export function readRows(file: MatrixFile, first: number, into: Matrix<FloatArray>): void {
  withArray(file, (array) => copyRows(array, first, into));
}

/** The given rows, which ascend, in one pass. */
export function pickFileRows(file: MatrixFile, rows: ArrayLike<number>): Frames {
  const { cols } = file;
  const picked = zeroFrames(rows.length, cols);
  withArray(file, (array) => {
    let next = 0;
    for (const [, end] of rowBlocks(array)) {
      if (!(rows[next] < end)) continue;
      const first = rows[next];
      const values = readNumbers(array, first, end);
      for (; rows[next] < end; next++) {
        const at = (rows[next] - first) * cols;
        picked.data.set(values.subarray(at, at + cols), next * cols);
      }
    }
  });
  return picked;
}

/** The fingerprint that the matrix would have in memory at this precision. */
export function fileFingerprint(file: MatrixFile, precision = file.precision): string {
  const { rows, cols } = file;
  function* blocks(array: RangedArray): Generator<FloatArray> {
    for (const [start, end] of rowBlocks(array)) {
      const block = zeros(precision, (end - start) * cols);
      block.set(readNumbers(array, start, end));
      yield block;
    }
  }
  return withArray(file, (array) =>
    fingerprint({ rows, cols, data: new ArrayInBlocks(precision, rows * cols, blocks(array)) }),
  );
}
