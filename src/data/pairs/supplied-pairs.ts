import { SonorantError } from '../../core/errors.js';
import { withTextFile, type TextOptions } from '../../core/io/text-file.js';
import { categoriesOf, columnOf, textColumn, type Categories } from '../../core/text/table.js';
import { indexTexts } from '../../core/text/text-index.js';
import { plainName, readCsv } from '../../corpus/csv/csv-reader.js';
import { parseDecimal } from '../../corpus/listing/settle-times.js';
import type { DtwPaths } from '../../numeric/dtw.js';
import type { Items } from '../items/items.js';
import { disjointSets } from '../../numeric/disjoint-sets.js';
import type { PairList } from './same-word-pairs.js';

/** Two tokens of one word, by id. Paths count frames from 0; without them, the pair is aligned by DTW. */
export interface SuppliedPair {
  readonly first: string;
  readonly second: string;
  readonly path1?: ArrayLike<number>;
  readonly path2?: ArrayLike<number>;
  /** What errors call it. */
  readonly where?: string;
}

const COLUMNS = [['first', 'id1'], ['second', 'id2'], ['path1'], ['path2']];

/** Reads a CSV with the columns `first` and `second`, and optionally `path1` and `path2` as numbers between spaces. */
export function readSuppliedPairs(path: string, options: TextOptions = {}): SuppliedPair[] {
  return withTextFile(path, options, (source) => {
    const { header, rows } = readCsv(source, { isColumn: (name) => COLUMNS.flat().includes(name) });
    const [first, second, path1, path2] = COLUMNS.map((names) =>
      header.findIndex((name) => names.includes(plainName(name))),
    );
    if (first < 0 || second < 0) {
      throw new SonorantError('bad-file', {
        where: path,
        problem: 'The header lacks "first" or "second".',
        remedy: "Name the two columns of tokens' ids so.",
      });
    }
    const framesIn = (cell = ''): number[] | undefined =>
      cell === '' ? undefined : cell.split(/\s+/).map(parseDecimal);
    return Array.from(rows, ({ row, cells }) => ({
      first: cells[first],
      second: cells[second],
      path1: framesIn(cells[path1]),
      path2: framesIn(cells[path2]),
      where: `${path}, row ${row}`,
    }));
  });
}

function badPair(pair: SuppliedPair, problem: string, remedy: string): SonorantError {
  return new SonorantError('bad-data', {
    where: pair.where ?? `the pair ${pair.first}, ${pair.second}`,
    problem,
    remedy,
  });
}

/** The positions of the pairs' tokens. */
export function locatePairs(tokens: Items, pairs: readonly SuppliedPair[], words?: Categories): PairList {
  const ids = indexTexts(columnOf(tokens.table(), 'id'));
  const list = { first: new Uint32Array(pairs.length), second: new Uint32Array(pairs.length) };
  pairs.forEach((pair, i) => {
    const [a, b] = [pair.first, pair.second].map((id) => {
      const token = ids.rowOf(id);
      if (token < 0)
        throw badPair(pair, `No token has the id "${id}".`, `Give ids such as "${tokens.idAt(0)}".`);
      return token;
    });
    if (a === b) throw badPair(pair, 'It pairs a token with itself.', 'Remove it.');
    if (words && words.codes[a] !== words.codes[b]) {
      const both = [a, b].map((token) => `"${words.names[words.codes[token]]}"`).join(' and ');
      throw badPair(
        pair,
        `Its words are ${both}.`,
        'Supply same-word pairs only: different-word pairs are drawn each epoch.',
      );
    }
    [list.first[i], list.second[i]] = [a, b];
  });
  return list;
}

/** Words for tokens that have no labels: those that a chain of pairs joins are one word, named after the first. */
export function wordsFromPairs(tokens: Items, { first, second }: PairList): Categories {
  const words = disjointSets(tokens.length);
  first.forEach((token, pair) => words.join(token, second[pair]));
  const names = Array.from({ length: tokens.length }, (_, token) => tokens.idAt(words.firstOf(token)));
  return categoriesOf(textColumn('word', names));
}

/** A supplied pair's paths, checked, without the steps that are in a margin. Undefined if it came with none. */
export function suppliedPaths(
  pair: SuppliedPair,
  lengths: readonly number[],
  margin: number,
): DtwPaths | undefined {
  if (pair.path1 === undefined && pair.path2 === undefined) return undefined;
  const paths = [pair.path1, pair.path2].map((path) => Array.from(path ?? []));
  if (paths[0].length !== paths[1].length || paths[0].length === 0) {
    throw badPair(
      pair,
      `Its paths have ${paths[0].length} and ${paths[1].length} steps.`,
      'Give two paths of one length, or none.',
    );
  }
  paths.forEach((path, side) => {
    const step = path.findIndex(
      (frame, i) => !Number.isInteger(frame) || frame < (path[i - 1] ?? 0) || frame >= lengths[side],
    );
    if (step < 0) return;
    const remedy = `Give frames from 0 to ${lengths[side] - 1} that never decrease. librosa's paths run backwards.`;
    throw badPair(pair, `Step ${step} of path${side + 1} is ${path[step]}.`, remedy);
  });
  const inside = (_: number, step: number): boolean =>
    paths.every((path, side) => path[step] >= margin && path[step] < lengths[side] - margin);
  return { path1: Int32Array.from(paths[0].filter(inside)), path2: Int32Array.from(paths[1].filter(inside)) };
}
