import { columnOf, findColumn, textAt, type Table, type TextColumn } from '../../core/text/table.js';
import { indexTexts } from '../../core/text/text-index.js';
import { note, type WorkOptions } from '../../core/work/work.js';
import { cellAt, whereIs } from '../corpus.js';
import { badManifest, computeColumn, renameColumn, type Listing } from './listing.js';
import { stemOf, withoutExtension } from './path-pattern.js';

/** The length of the leading folders that all paths share. */
function commonFolderLength(paths: TextColumn, length: number): number {
  const first = textAt(paths, 0);
  let common = first.slice(0, first.lastIndexOf('/') + 1);
  for (let row = 1; row < length && common; row++) {
    const path = textAt(paths, row);
    while (!path.startsWith(common)) common = common.slice(0, common.slice(0, -1).lastIndexOf('/') + 1);
  }
  return common.length;
}

/** Whether each row has a text, and no other row has the same. */
export function areDistinct(column: TextColumn): boolean {
  const { offsets } = column;
  return indexTexts(column).firstRows.every((first, row) => first === row && offsets[row] < offsets[row + 1]);
}

/** The shortest names that tell a manifest's files apart: file names, or else paths. A folder's are always paths. */
export function fileNames(table: Table, isFolder = false): TextColumn {
  const paths = columnOf(table, 'path');
  const sameFile = indexTexts(paths).firstRows;
  const named = (nameOf: (path: string) => string): TextColumn =>
    computeColumn('id', table.length, (row) => nameOf(textAt(paths, row)));
  const distinct = (names: TextColumn): boolean =>
    indexTexts(names).firstRows.every((first, row) => first === sameFile[row]);
  const stems = named(isFolder ? withoutExtension : stemOf);
  if (distinct(stems)) return stems;
  const common = commonFolderLength(paths, table.length);
  const below = named((path) => withoutExtension(path.slice(common)));
  return distinct(below) ? below : named((path) => path.slice(common));
}

/** A file's name, then for a part of it the Parquet row, the channel and the times in milliseconds. */
function madeUpIds({ table, isJoined }: Listing): TextColumn {
  const names = fileNames(table, isJoined);
  const milliseconds = (cell: string): string => String(Math.round(1000 * Number(cell))).padStart(8, '0');
  return computeColumn('id', table.length, (row) => {
    const [embedded, channel, start, end] = ['parquet_row', 'channel', 'start', 'end'].map((name) =>
      cellAt(table, name, row),
    );
    const parts = [
      embedded,
      channel && `c${channel}`,
      (start || end) && milliseconds(start),
      end && milliseconds(end),
    ];
    return [textAt(names, row), ...parts.filter(Boolean)].join('-');
  });
}

/** For formats in which `id` is a column like any other: unless it tells the rows apart, it becomes `original_id`. */
export function withoutRepeatedIds(table: Table, where: string, work: WorkOptions): Table {
  const ids = findColumn(table, 'id');
  if (!ids || areDistinct(ids)) return table;
  note(
    work,
    `${where}: its ids repeat or are missing, so they are kept as original_id, and new ones are made.`,
  );
  return renameColumn(table, 'id', 'original_id');
}

/** The `id` column, checked, or made up if the manifest has none. */
export function settleIds(listing: Listing): TextColumn {
  const { table } = listing;
  const given = findColumn(table, 'id');
  const ids = given ?? madeUpIds(listing);
  indexTexts(ids).firstRows.forEach((first, row) => {
    if (ids.offsets[row] === ids.offsets[row + 1]) {
      throw badManifest(whereIs(listing, row), 'The id is empty.', 'Fill it in, or remove the id column.');
    }
    if (first === row) return;
    const what = given ? `The id "${textAt(ids, row)}"` : `"${cellAt(table, 'path', row)}"`;
    throw badManifest(
      whereIs(listing, row),
      `${what} is a duplicate: it is also in ${whereIs(listing, first)}.`,
      'Remove one of the two, or give each an id of its own.',
    );
  });
  return ids;
}
