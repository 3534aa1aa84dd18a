import { writeOutput } from '../../core/io/write-file.js';
import { files } from '../../core/platform.js';
import { textAt } from '../../core/text/table.js';
import { isCommand, type Corpus } from '../corpus.js';
import { encodeCsv } from '../csv/csv-writer.js';

const MOST_REMEMBERED_FOLDERS = 100_000;

/** A folder with its links followed, though its last parts may not exist yet. */
function realFolder(folder: string): string {
  const { path } = files();
  if (files().stat(folder)) return files().realPath(folder);
  const absolute = path.resolve(folder);
  const parent = path.dirname(absolute);
  return parent === absolute ? absolute : path.join(realFolder(parent), path.basename(absolute));
}

/** A corpus as CSV, a chunk at a time, with paths that resolve from `folder`. */
export function encodeManifest({ table, root }: Corpus, folder: string): Iterable<Uint8Array> {
  const { path } = files();
  // `..` leaves the real folder, so links are followed first.
  const [from, realRoot] = [folder, root].map(realFolder);
  const prefixes = new Map<string, string>();
  function rebase(cell: string): string {
    if (isCommand(cell) || path.isAbsolute(cell)) return cell;
    const nameStart = cell.lastIndexOf('/') + 1;
    const parent = cell.slice(0, nameStart);
    let prefix = prefixes.get(parent);
    if (prefix === undefined) {
      if (prefixes.size >= MOST_REMEMBERED_FOLDERS) prefixes.clear();
      const relative = path.relative(from, path.resolve(realRoot, parent)).replaceAll(path.sep, '/');
      prefixes.set(parent, (prefix = relative && `${relative}/`));
    }
    return prefix + cell.slice(nameStart);
  }
  function* rows(): Generator<string[]> {
    for (let row = 0; row < table.length; row++) {
      yield table.columns.map((column) =>
        column.name === 'path' ? rebase(textAt(column, row)) : textAt(column, row),
      );
    }
  }
  return encodeCsv(
    table.columns.map(({ name }) => name),
    rows(),
  );
}

/** Writes a corpus as a CSV manifest with every column. Relative paths are rewritten to resolve from it. */
export function writeManifest(path: string, corpus: Corpus): void {
  writeOutput(path, encodeManifest(corpus, files().path.dirname(path)));
}
