import { SonorantError } from '../../core/errors.js';
import { checkInteger, checkNumber } from '../../core/options.js';
import { indexRange, keyedRandom } from '../../core/random.js';
import { categoriesOf, findColumn, type Table, type TextColumn } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import { assignInOrder } from './assign-in-order.js';
import { assignShuffled } from './assign-shuffled.js';
import { groupContents } from './group-contents.js';
import { groupColumns, groupsOf, type GroupOptions } from './groups.js';

/** Rows of a table, each list ascending. */
export interface Split {
  readonly train: Uint32Array;
  readonly dev: Uint32Array;
  readonly test: Uint32Array;
}

export const SPLIT_NAMES = ['train', 'dev', 'test'] as const;

/** What ratio splits and k-fold have in common. */
export interface DivisionOptions extends GroupOptions {
  /**
   * The column whose classes each split gets its share of, or false for none. By default `label`, or else
   * `speaker` unless that is the group.
   */
  readonly stratify?: string | false;
  /** False cuts each class in the table's order. Default true. */
  readonly shuffle?: boolean;
  readonly seed?: number;
}

export interface SplitOptions extends DivisionOptions {
  /** Shares of the items for train, dev and test, summing to 1 (or 100). Default 0.5, 0.2, 0.3. */
  readonly ratios?: readonly number[];
}

export interface FoldOptions extends DivisionOptions {
  /** From 2 to 1,000. Default 5. */
  readonly folds?: number;
}

export const DEFAULT_RATIOS = [0.5, 0.2, 0.3];
const MOST_FOLDS = 1000;

/** The column that holds the classes, if any does. */
export function classColumn(table: Table, { stratify, group }: DivisionOptions): TextColumn | undefined {
  if (stratify === false) return undefined;
  if (stratify !== undefined) return namedColumn(table, stratify);
  const grouped = groupColumns(table, group).map(({ name }) => name);
  return ['label', 'speaker']
    .map((name) => findColumn(table, name))
    .find((column) => column && column.bytes.length > 0 && !grouped.includes(column.name));
}

function sharesOf(ratios: readonly number[]): number[] {
  ratios.forEach((ratio) => checkNumber('A ratio', ratio, 0));
  const sum = ratios.reduce((total, ratio) => total + ratio, 0);
  if (ratios.length === 3 && [1, 100].some((whole) => Math.abs(sum / whole - 1) < 1e-6)) {
    return ratios.map((ratio) => ratio / sum);
  }
  throw new SonorantError('bad-option', {
    problem:
      ratios.length === 3
        ? `The ratios ${ratios.join(', ')} sum to ${Number(sum.toPrecision(9))}.`
        : `There ${ratios.length === 1 ? 'is' : 'are'} ${counted(ratios.length, 'ratio')}.`,
    remedy: 'Give three that sum to 1, for train, dev and test. One may be zero, as in 0.8,0,0.2.',
  });
}

/** For each row, the index of its share. */
function divide(table: Table, shares: readonly number[], options: DivisionOptions): Uint16Array {
  const { shuffle = true, seed = 0 } = options;
  const used = shares.flatMap((share, part) => (share > 0 ? [part] : []));
  const groups = groupsOf(table, options);
  if (groups.count < used.length) {
    const joined = groupsOf(table, { ...options, keepRecordings: false }).count >= used.length;
    const by = [options.group ?? [], joined ? 'recording' : []].flat().join(' and ') || 'item';
    throw new SonorantError('bad-data', {
      problem: `${counted(groups.count, 'group')} (by ${by}) cannot fill ${used.length} splits.`,
      remedy: joined
        ? 'Ask for fewer splits, or let segments of one recording part with `keepRecordings: false`.'
        : 'Ask for fewer splits (a ratio may be zero), group by something else, or add data.',
    });
  }
  const column = classColumn(table, options);
  const { names, codes } = column
    ? categoriesOf(column)
    : { names: [''], codes: new Int32Array(table.length) };
  const contents = groupContents(groups, codes, names.length);
  const positive = used.map((part) => shares[part]);
  const parts = shuffle
    ? assignShuffled(contents, positive, keyedRandom(seed, 'split'))
    : assignInOrder(contents, positive);
  const partOfRow = new Uint16Array(table.length);
  groups.codes.forEach((group, row) => (partOfRow[row] = used[parts[group]]));
  return partOfRow;
}

/**
 * Divides the rows of a corpus's or store's table into train, dev and test. No group crosses splits, each
 * class is shared out as nearly by the ratios as whole groups allow, and a split is empty only if its ratio
 * is zero.
 */
export function splitRows(table: Table, options: SplitOptions = {}): Split {
  const parts = divide(table, sharesOf(options.ratios ?? DEFAULT_RATIOS), options);
  const all = indexRange(table.length);
  const [train, dev, test] = SPLIT_NAMES.map((_, part) => all.filter((row) => parts[row] === part));
  return { train, dev, test };
}

/** Grouped, stratified k-fold: every row is in the `test` of exactly one fold, and `dev` is empty. */
export function foldRows(table: Table, options: FoldOptions = {}): Split[] {
  const folds = checkInteger('folds', options.folds ?? 5, 2, MOST_FOLDS);
  const parts = divide(table, new Array<number>(folds).fill(1 / folds), options);
  const all = indexRange(table.length);
  return Array.from({ length: folds }, (_, fold) => ({
    train: all.filter((row) => parts[row] !== fold),
    dev: new Uint32Array(0),
    test: all.filter((row) => parts[row] === fold),
  }));
}
