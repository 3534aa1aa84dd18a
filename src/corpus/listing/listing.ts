import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import {
  columnBuilder,
  findColumn,
  textColumn,
  type ColumnBuilder,
  type Table,
  type TextColumn,
} from '../../core/text/table.js';
import { formatCount } from '../../core/text/text.js';
import type { Corpus } from '../corpus.js';

/** What a format's reader finds, before paths, times and ids are settled in the same way for all. */
export interface Listing extends Pick<Corpus, 'source' | 'kind' | 'table' | 'origin'> {
  /** Folders that its relative paths may start from, likeliest first. */
  readonly bases: readonly string[];
  /** Whether `1,234` is known to have a decimal comma. */
  readonly decimalComma?: boolean;
  /** Whether its format has a clip for each row, whose times may be those of the recording that it came from. */
  readonly isOfClips?: boolean;
  /** Whether it joins the manifests of several subfolders. */
  readonly isJoined?: boolean;
  /** Whether its `start` and `end` count samples. */
  readonly isInSamples?: boolean;
}

const MOST_UTTERANCES = 50_000_000;
const MOST_COLUMNS = 1000;

export interface RowCollector {
  /** Adds a row, given its number in the file. Columns appear as they are met. */
  add(number: number, names: readonly string[], cells: readonly string[]): void;
  finish(): { table: Table; origin: NonNullable<Corpus['origin']> };
}

/** Gathers a manifest's rows straight into columns. `unit` is what its rows are called: `row`, `line`. */
export function rowCollector(file: string, unit: string): RowCollector {
  const columns = new Map<string, { builder: ColumnBuilder; length: number }>();
  const numbers: number[] = [];

  function tooMany(most: number, what: string): SonorantError {
    const problem = `There are more than ${formatCount(most)} ${what}.`;
    return new SonorantError('limit', { where: file, problem, remedy: 'Divide the manifest.' });
  }

  return {
    add(number, names, cells) {
      if (numbers.length >= MOST_UTTERANCES) throw tooMany(MOST_UTTERANCES, 'utterances');
      names.forEach((name, i) => {
        let column = columns.get(name);
        if (!column) columns.set(name, (column = { builder: columnBuilder(name), length: 0 }));
        if (columns.size > MOST_COLUMNS) throw tooMany(MOST_COLUMNS, 'columns');
        if (column.length > numbers.length) return; // The first cell of a name counts.
        for (; column.length < numbers.length; column.length++) column.builder.push('');
        column.builder.push(cells[i]);
        column.length++;
      });

      numbers.push(number);
    },
    finish() {
      const finished = [...columns.values()].map(({ builder, length }) => {
        for (let row = length; row < numbers.length; row++) builder.push('');
        return builder.finish();
      });
      return {
        table: { length: numbers.length, columns: finished },
        origin: { file, unit, numbers: Uint32Array.from(numbers) },
      };
    },
  };
}

/** A column computed row by row, with no list of strings in between. */
export function computeColumn(name: string, length: number, cellOf: (row: number) => string): TextColumn {
  function* cells(): Generator<string> {
    for (let row = 0; row < length; row++) yield cellOf(row);
  }
  return textColumn(name, cells());
}

/** The table with one column under a new name, or with `_` after it if that is taken. */
export function renameColumn(table: Table, from: string, to: string): Table {
  if (findColumn(table, to)) return renameColumn(table, from, `${to}_`);
  const columns = table.columns.map((column) => (column.name === from ? { ...column, name: to } : column));
  return { length: table.length, columns };
}

export function badManifest(where: string, problem: string, remedy: string): SonorantError {
  return new SonorantError('bad-file', { where, problem, remedy });
}

/** Where a recipe's paths may start: beside its manifest, where the user is, or in a folder above `data/train`. */
export function recipeBases(manifest: string): string[] {
  const folder = files().path.dirname(manifest);
  return [folder, '.', ...['..', '../..', '../../..'].map((up) => files().path.join(folder, up))];
}
