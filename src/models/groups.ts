// Rows in groups, such as each speaker's utterances, and how whole groups are dealt into blocks.
import { SonorantError } from '../core/errors.js';
import { rowOf, zeroMatrix, type Matrix } from '../core/arrays/matrix.js';
import { addScaledRows, addVector } from '../numeric/scaled-rows.js';

/** Group g is `rows[starts[g]]` up to `rows[starts[g + 1]]`. */
export interface Groups {
  readonly rows: Uint32Array;
  readonly starts: Uint32Array;
}

export const groupCount = ({ starts }: Pick<Groups, 'starts'>): number => starts.length - 1;

export function joinGroups(groups: readonly ArrayLike<number>[]): Groups {
  const starts = new Uint32Array(groups.length + 1);
  groups.forEach((group, g) => (starts[g + 1] = starts[g] + group.length));
  const rows = new Uint32Array(starts[groups.length]);
  groups.forEach((group, g) => rows.set(group, starts[g]));
  return { rows, starts };
}

/** Each row as a group of its own. */
export function singleGroups(rows: Uint32Array): Groups {
  return { rows, starts: Uint32Array.from({ length: rows.length + 1 }, (_, g) => g) };
}

/** A user's list of each speaker's rows among `count`; by default each row is a speaker. */
export function checkedGroups(speakers: readonly ArrayLike<number>[] | undefined, count: number): Groups {
  if (!speakers) return singleGroups(Uint32Array.from({ length: count }, (_, row) => row));
  const isRow = (row: number): boolean => Number.isInteger(row) && row >= 0 && row < count;
  const bad = speakers.findIndex((rows) => !(rows?.length > 0) || !Array.from(rows).every(isRow));
  if (bad < 0) return joinGroups(speakers);
  throw new SonorantError('bad-option', {
    problem: `Speaker ${bad} has no rows, or one that is not among the ${count}.`,
    remedy: 'Give a list of row numbers for each speaker, such as [[0, 1, 2], [3, 4]].',
  });
}

/** Consecutive whole groups in even runs of about `size` rows; or of `size` groups, if each `countsOnce`. */
export function dealGroups({ rows, starts }: Groups, size: number, countsOnce = false): Groups[] {
  const count = starts.length - 1;
  const reached = (g: number): number => (countsOnce ? g : starts[g]);
  const even = reached(count) / Math.ceil(reached(count) / size);
  const runs: Groups[] = [];
  for (let first = 0, g = 1; g <= count; g++) {
    if (g < count && reached(g) - reached(first) < even) continue;
    const offset = starts[first];
    runs.push({
      rows: rows.subarray(offset, starts[g]),
      starts: starts.slice(first, g + 1).map((at) => at - offset),
    });
    first = g;
  }
  return runs;
}

/** groups × cols: the sum of each run of rows that `starts` marks. */
export function sumGroups(matrix: Matrix, starts: Uint32Array): Matrix {
  const sums = zeroMatrix(starts.length - 1, matrix.cols);
  for (let g = 0; g < sums.rows; g++) {
    for (let row = starts[g]; row < starts[g + 1]; row++) addVector(rowOf(sums, g), rowOf(matrix, row));
  }
  return sums;
}

export function groupSizes(starts: Uint32Array): Float64Array {
  return Float64Array.from(starts.subarray(1), (end, g) => end - starts[g]);
}

export function groupMeans(matrix: Matrix, starts: Uint32Array): Matrix {
  const means = zeroMatrix(starts.length - 1, matrix.cols);
  const shares = groupSizes(starts).map((size) => 1 / size);
  if (means.rows > 0) addScaledRows(means.data, sumGroups(matrix, starts).data, shares);
  return means;
}
