import { files } from '../../core/platform.js';
import type { TextColumn } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import { note, warn } from '../../core/work/work.js';
import type { CorpusOptions } from '../corpus.js';
import { rowCollector } from '../listing/listing.js';
import { KNOWN_LAYOUTS, type KnownLayout } from './known-layouts.js';
import { sideFileReader } from './side-files.js';

const SAMPLED_PATHS = 64;
const FILES_A_TURN = 256;

/** Where a folder really is, with forward slashes, for the levels above it. */
const placeOf = (folder: string): string => `${files().realPath(folder).replaceAll(files().path.sep, '/')}/`;

/** The layout that most of these paths below `folder` follow. */
export function layoutOf(folder: string, paths: readonly string[]): KnownLayout | undefined {
  const place = placeOf(folder);
  const step = Math.ceil(paths.length / SAMPLED_PATHS);
  const sample = paths.filter((_, i) => i % step === 0);
  return KNOWN_LAYOUTS.find(({ shape, isExtra }) => {
    const own = sample.filter((path) => !isExtra?.(path, () => false));
    return own.filter((path) => shape.test(place + path)).length > own.length / 2;
  });
}

/** The columns that a layout gives its recordings. One that is empty throughout is left out. */
export async function columnsFromLayout(
  folder: string,
  paths: readonly string[],
  layout: KnownLayout,
  options: CorpusOptions,
): Promise<TextColumn[]> {
  const place = placeOf(folder);
  const besideOf = sideFileReader(options);
  const collector = rowCollector(folder, 'file');
  const strays: string[] = [];
  const untranscribed: string[] = [];
  for (const [row, path] of paths.entries()) {
    if (row % FILES_A_TURN === 0) {
      await yieldToEvents();
      throwIfCancelled(options.signal);
    }
    const groups = layout.shape.exec(place + path)?.groups;
    const nameStart = path.lastIndexOf('/') + 1;
    const stem = path.slice(nameStart, path.indexOf('.', nameStart));
    const beside = besideOf(place + path.slice(0, nameStart));
    const cells = { speaker: '', ...groups, ...(groups && layout.cellsOf?.({ stem, groups, beside })) };
    if (!groups) strays.push(path);
    else if ('text' in cells && cells.text === undefined) untranscribed.push(path);
    const values = Object.entries<string | undefined>(cells).map(([name, cell = '']) =>
      name === 'split' ? cell.toLowerCase() : cell,
    );
    collector.add(row, Object.keys(cells), values);
  }
  const columns = collector.finish().table.columns.filter(({ bytes }) => bytes.length > 0);
  note(options, `${folder}: read as ${layout.name}, with ${columns.map(({ name }) => name).join(', ')}.`);
  if (strays.length > 0) {
    const problem = `${layout.name}'s layout gives no speaker for ${counted(strays.length, 'file')}`;
    warn(options, `${folder}: ${problem}, such as "${strays[0]}". Move them, or give \`pattern\`.`);
  }
  if (untranscribed.length > 0 && columns.some(({ name }) => name === 'text')) {
    const count = counted(untranscribed.length, 'recording');
    warn(options, `${folder}: there is no transcript of ${count}, such as "${untranscribed[0]}".`);
  }
  return columns;
}
