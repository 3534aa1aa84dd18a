import { hasAudioName } from '../../audio/extensions.js';
import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { tableFromColumns, textAt, textColumn, type TextColumn } from '../../core/text/table.js';
import { indexTexts } from '../../core/text/text-index.js';
import { counted, listSome } from '../../core/text/text.js';
import { note } from '../../core/work/work.js';
import { hasNpyName, type CorpusOptions } from '../corpus.js';
import { computeColumn, type Listing } from '../listing/listing.js';
import { stemOf, withoutExtension } from '../listing/path-pattern.js';
import { columnsFromLevels } from './folder-levels.js';
import { columnsFromLayout, layoutOf } from './layout-columns.js';

/** Paths without extensions, so that adding a speaker changes no id. Only `a.wav` beside `a.flac` keeps its own. */
function idsOf(paths: readonly string[]): TextColumn {
  const short = computeColumn('id', paths.length, (row) => withoutExtension(paths[row]));
  const clashes = new Uint8Array(paths.length);
  indexTexts(short).firstRows.forEach((first, row) => {
    if (first !== row) clashes[first] = clashes[row] = 1;
  });
  return computeColumn('id', paths.length, (row) => (clashes[row] ? paths[row] : textAt(short, row)));
}

/** The recordings among `all` the files below a folder, with the columns that their places give. */
export async function listFolder(
  folder: string,
  all: readonly string[],
  options: CorpusOptions,
): Promise<Listing> {
  const arraysOnly = options.timeAxis ?? options.npyRate ?? !all.some(hasAudioName);
  const recordings = all.filter(arraysOnly && all.some(hasNpyName) ? hasNpyName : hasAudioName);
  if (recordings.length === 0) {
    throw new SonorantError('bad-data', {
      where: folder,
      problem: `The folder holds no audio files${all.length > 0 ? `, only ${listSome(all, 3)}` : ''}.`,
      remedy: 'Name a folder of recordings, or a manifest that lists them.',
    });
  }
  // A pattern that matches folders says all that they mean.
  const readsFolders = !options.pattern?.includes('/');
  const layout = readsFolders ? layoutOf(folder, recordings) : undefined;
  const kept = new Set(recordings);
  const paths = recordings.filter(
    (path) => !(layout?.isExtra?.(path, (other) => kept.has(other)) && kept.delete(path)),
  );
  const others = all.filter((path) => !kept.has(path) && !(layout && /\.(txt|tsv)$/i.test(path)));
  if (others.length > 0) {
    note(options, `${folder}: left out ${counted(others.length, 'other file')} (${listSome(others, 3)}).`);
  }
  const columns = [idsOf(paths), textColumn('path', paths)];
  if (layout) columns.push(...(await columnsFromLayout(folder, paths, layout, options)));
  else if (readsFolders) columns.push(...columnsFromLevels(folder, paths, options));
  return { source: folder, kind: 'folder', bases: [folder], table: { length: paths.length, columns } };
}

/** One recording as a corpus. */
export function listAudioFile(path: string): Listing {
  const name = files().path.basename(path);
  const table = tableFromColumns({ id: [stemOf(name)], path: [name] });
  return { source: path, kind: 'audio', bases: [files().path.dirname(path)], table };
}
