// Checks that loaded or hand-made plain data has the arrays that its kind needs, so that no later step misreads it.
import { SonorantError } from '../errors.js';
import type { FloatArray, Matrix } from './matrix.js';

const isFloats = (value: unknown): value is FloatArray =>
  value instanceof Float32Array || value instanceof Float64Array;

/** `path` names the part, such as `ubm.means`. */
export function expectThat(holds: unknown, path: string, wanted: string): asserts holds {
  if (holds) return;
  throw new SonorantError('bad-data', {
    problem: `Its part "${path}" is not ${wanted}.`,
    remedy: 'Make it again.',
  });
}

export function expectRecord(value: unknown, path: string): void {
  expectThat(typeof value === 'object' && value !== null, path, 'there');
}

export function expectNumber(value: unknown, path: string): void {
  expectThat(Number.isFinite(value), path, 'a number');
}

export function expectList(value: unknown, path: string, length?: number): void {
  const wanted = length === undefined ? 'a list' : `a list of ${length}`;
  expectThat(Array.isArray(value) && (length ?? value.length) === value.length, path, wanted);
}

export function expectVector(value: unknown, path: string, length?: number): void {
  const wanted = `a float array${length === undefined ? '' : ` of length ${length}`}`;
  expectThat(isFloats(value) && (length ?? value.length) === value.length, path, wanted);
}

export function expectMatrix(value: unknown, path: string, rows?: number, cols?: number): void {
  const matrix = (value ?? {}) as Matrix<unknown>;
  const fits = (rows ?? matrix.rows) === matrix.rows && (cols ?? matrix.cols) === matrix.cols;
  const wanted = `a float matrix of ${rows ?? 'rows'} × ${cols ?? 'columns'}`;
  expectThat(fits && isFloats(matrix.data) && matrix.data.length === matrix.rows * matrix.cols, path, wanted);
}

/** Runs a check of what a file held, and blames that file for any fault. */
export function checkLoaded(where: string, check: () => void): void {
  try {
    check();
  } catch (error) {
    if (!(error instanceof SonorantError)) throw error;
    const code = error.code === 'unsupported' ? error.code : 'bad-file';
    throw new SonorantError(code, { where, problem: error.problem, remedy: error.remedy });
  }
}
