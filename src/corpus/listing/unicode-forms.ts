// An accent may be part of its letter or follow it. macOS finds a file by either spelling, and Linux by one.
import { files } from '../../core/platform.js';
import {
  categoriesOf,
  findColumn,
  textAt,
  withColumn,
  type Table,
  type TextColumn,
} from '../../core/text/table.js';
import { isCommand } from '../corpus.js';
import { computeColumn } from './listing.js';
import { exists } from './settle-paths.js';

const isAscii = ({ bytes }: TextColumn): boolean => bytes.every((byte) => byte < 0x80);

/** The paths, with each one that differs from a file's only in Unicode form spelt as on the disk. */
export function pathsOnDisk(paths: TextColumn, root: string): TextColumn {
  if (isAscii(paths)) return paths;
  const spellings = new Map<string, Map<string, string>>();

  function nameIn(folder: string, name: string): string {
    if (exists(root, folder + name) || !exists(root, folder)) return name;
    let names = spellings.get(folder);
    if (!names) {
      const path = files().path.resolve(root, folder);
      const listed = files().stat(path)?.kind === 'folder' ? files().list(path) : [];
      spellings.set(folder, (names = new Map(listed.map((found) => [found.normalize(), found]))));
    }
    return names.get(name.normalize()) ?? name;
  }

  return computeColumn('path', paths.offsets.length - 1, (row) => {
    const path = textAt(paths, row);
    if (path.normalize('NFC') === path.normalize('NFD') || isCommand(path) || exists(root, path)) return path;
    const found = path.split('/').reduce((folder, name) => `${folder}${nameIn(folder, name)}/`, '');
    return found.slice(0, -1);
  });
}

/** Where a speaker or label is spelt in two forms, and so would count as two, the column takes the composed form. */
export function withOneSpelling(table: Table): Table {
  return ['speaker', 'label'].reduce((settled, name) => {
    const column = findColumn(table, name);
    if (!column || isAscii(column)) return settled;
    const { names, codes } = categoriesOf(column);
    const composed = names.map((text) => text.normalize());
    if (new Set(composed).size === names.length) return settled;
    return withColumn(
      settled,
      computeColumn(name, table.length, (row) => composed[codes[row]]),
    );
  }, table);
}
