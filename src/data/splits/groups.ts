import { SonorantError } from '../../core/errors.js';
import { findColumn, type Table, type TextColumn } from '../../core/text/table.js';
import { indexTexts } from '../../core/text/text-index.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import { cellAt } from '../../corpus/corpus.js';
import { computeColumn } from '../../corpus/listing/listing.js';
import { columnsFromPattern, isPattern } from '../../corpus/listing/path-pattern.js';
import { disjointSets } from '../../numeric/disjoint-sets.js';

export interface GroupOptions {
  /**
   * What must not cross splits: a column such as `speaker`, or a file-name pattern such as `{song}_*`. With
   * several, rows that share any one of them stay together.
   */
  readonly group?: string | readonly string[];
  /** Whether the segments of one recording stay together as well. Default true. */
  readonly keepRecordings?: boolean;
}

/** Row i is in group `codes[i]`. Groups are numbered in order of their first row. */
export interface Groups {
  readonly count: number;
  readonly codes: Uint32Array;
}

const isBlank = ({ offsets }: TextColumn, row: number): boolean => offsets[row] === offsets[row + 1];

/** The columns that `group` names, each with a value in every row. */
export function groupColumns(table: Table, group: GroupOptions['group'] = [], where?: string): TextColumn[] {
  const item = (row: number): string => `${where ? `${where}, ` : ''}item ${cellAt(table, 'id', row) || row}`;
  const columns = [group]
    .flat()
    .flatMap((name) =>
      isPattern(name) ? columnsFromPattern(table, name, item) : namedColumn(table, name, where),
    );
  for (const column of columns) {
    for (let row = 0; row < table.length; row++) {
      if (!isBlank(column, row)) continue;
      throw new SonorantError('bad-data', {
        where: item(row),
        problem: `The ${column.name} is empty, so the item's group is unknown.`,
        remedy: 'Fill it in, or remove the item.',
      });
    }
  }
  return columns;
}

/** What shows that two rows are of one recording: its name, or its file. */
function recordingColumns(table: Table): TextColumn[] {
  const file = findColumn(table, 'parquet_row')
    ? computeColumn(
        'path',
        table.length,
        (row) => `${cellAt(table, 'parquet_row', row)} ${cellAt(table, 'path', row)}`,
      )
    : findColumn(table, 'path');
  return [findColumn(table, 'recording'), file].filter((column) => column !== undefined);
}

/** A store's augmented copies always stay in the same group as their original. */
function copyColumns(table: Table): TextColumn[] {
  const originals = findColumn(table, 'copy') && findColumn(table, 'original');
  return originals ? [originals] : [];
}

/** The smallest sets of rows that divide no group. */
export function groupsOf(table: Table, { group, keepRecordings = true }: GroupOptions): Groups {
  const sets = disjointSets(table.length);
  const recordings = keepRecordings ? recordingColumns(table) : [];
  for (const column of [...groupColumns(table, group), ...recordings, ...copyColumns(table)]) {
    indexTexts(column).firstRows.forEach((first, row) => {
      if (first !== row && !isBlank(column, row)) sets.join(first, row);
    });
  }
  const codes = new Uint32Array(table.length);
  let count = 0;
  for (let row = 0; row < codes.length; row++) {
    const first = sets.firstOf(row);
    codes[row] = first === row ? count++ : codes[first];
  }
  return { count, codes };
}
