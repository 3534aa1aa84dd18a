import { hasAudioName } from '../../audio/extensions.js';
import { SonorantError } from '../../core/errors.js';
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import { files } from '../../core/platform.js';
import { tableFromColumns, textAt, textColumn, type TextColumn } from '../../core/text/table.js';
import { indexTexts } from '../../core/text/text-index.js';
import { counted, listSome } from '../../core/text/text.js';
import { note } from '../../core/work/work.js';
import { hasNpyName, type CorpusOptions } from '../corpus.js';
import { computeColumn, type Listing } from '../listing/listing.js';
import { stemOf, withoutExtension } from '../listing/path-pattern.js';

/** What operating systems and archivers leave behind. */
const LITTER = /^(\.|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i;
/** A lone folder of such a name holds the speakers; it is not one. */
const WRAPPER = /^(audios?|wavs?\d*|flac|mp3|clips|data|recordings|speakers)$/i;

/** Every file below a folder, relative to it, in sorted order. Links are followed, unless they form a cycle. */
export async function listFiles(folder: string, { signal }: CorpusOptions = {}): Promise<string[]> {
  const found: string[] = [];
  const ancestors = new Set<string>();
  async function walk(path: string, prefix: string): Promise<void> {
    await yieldToEvents();
    throwIfCancelled(signal);
    const real = files().realPath(path);
    if (ancestors.has(real)) return;
    ancestors.add(real);
    for (const name of files().list(path)) {
      if (LITTER.test(name)) continue;
      const child = files().path.join(path, name);
      if (files().stat(child)?.kind === 'folder') await walk(child, `${prefix}${name}/`);
      else found.push(prefix + name);
    }
    ancestors.delete(real);
  }
  await walk(folder, '');
  return found;
}

/** Paths without extensions, so that adding a speaker changes no id. Only `a.wav` beside `a.flac` keeps its own. */
function idsOf(paths: readonly string[]): TextColumn {
  const short = computeColumn('id', paths.length, (row) => withoutExtension(paths[row]));
  const clashes = new Uint8Array(paths.length);
  indexTexts(short).firstRows.forEach((first, row) => {
    if (first !== row) clashes[first] = clashes[row] = 1;
  });
  return computeColumn('id', paths.length, (row) => (clashes[row] ? paths[row] : textAt(short, row)));
}

function speakersOf(paths: readonly string[]): TextColumn {
  let wrappers = '';
  for (const name of paths[0].split('/').slice(0, -1)) {
    const prefix = `${wrappers}${name}/`;
    if (!WRAPPER.test(name) || !paths.every((path) => path.startsWith(prefix))) break;
    wrappers = prefix;
  }
  return computeColumn('speaker', paths.length, (row) => {
    const end = paths[row].indexOf('/', wrappers.length);
    // macOS may store a name with its accents as separate characters.
    return end < 0 ? '' : paths[row].slice(wrappers.length, end).normalize();
  });
}

/** The recordings among `all` the files below a folder. Unless a pattern says otherwise, each subfolder is a speaker. */
export function listFolder(folder: string, all: readonly string[], options: CorpusOptions): Listing {
  const arraysOnly = options.timeAxis ?? options.npyRate ?? !all.some(hasAudioName);
  const wanted = arraysOnly && all.some(hasNpyName) ? hasNpyName : hasAudioName;
  const paths = all.filter(wanted);
  const others = all.filter((path) => !wanted(path));
  if (paths.length === 0) {
    throw new SonorantError('bad-data', {
      where: folder,
      problem: `The folder holds no audio files${others.length > 0 ? `, only ${listSome(others, 3)}` : ''}.`,
      remedy: 'Name a folder of recordings, or a manifest that lists them.',
    });
  }
  if (others.length > 0) {
    note(options, `${folder}: left out ${counted(others.length, 'other file')} (${listSome(others, 3)}).`);
  }
  const columns = [idsOf(paths), textColumn('path', paths)];
  const speakers = speakersOf(paths);
  // A pattern that matches folders overrides the rule that each subfolder is a speaker.
  if (speakers.bytes.length > 0 && !options.pattern?.includes('/')) columns.push(speakers);
  return { source: folder, kind: 'folder', bases: [folder], table: { length: paths.length, columns } };
}

/** One recording as a corpus. */
export function listAudioFile(path: string): Listing {
  const name = files().path.basename(path);
  const table = tableFromColumns({ id: [stemOf(name)], path: [name] });
  return { source: path, kind: 'audio', bases: [files().path.dirname(path)], table };
}
