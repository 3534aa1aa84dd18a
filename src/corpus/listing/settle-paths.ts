import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { findColumn, textAt, type TextColumn } from '../../core/text/table.js';
import { counted, listSome } from '../../core/text/text.js';
import { note } from '../../core/work/work.js';
import { isCommand, hasNpyName, whereIs, type CorpusOptions } from '../corpus.js';
import { badManifest, computeColumn, type Listing } from './listing.js';

/** How many paths are tried, to learn where a manifest's files are. */
const PROBES = 16;
const MOST_PATH_CHARACTERS = 4096;
/** SpeechBrain's `{data_root}/` or `$data_root/`. */
const PLACEHOLDER = /^(\$\w+|\$?\{\w+\})\/$/;

interface Location {
  readonly root: string;
  /** Leading folders to drop from each path. */
  readonly dropped: string;
}

export const withSlashes = (path: string): string => path.replaceAll('\\', '/');

export function exists(root: string, path: string): boolean {
  try {
    return files().stat(files().path.resolve(root, path)) !== undefined;
  } catch {
    return false; // Whatever is wrong with it is reported when the file is opened.
  }
}

/** The base under which most of the sampled paths are found, if need be without their leading folders. */
function locate(samples: readonly string[], bases: readonly string[], named: boolean): Location {
  const { path } = files();
  const candidates = bases.map((root) => ({ root, dropped: '' }));
  const prefixes = new Set(
    samples.flatMap((sample) =>
      Array.from(sample.matchAll(/\//g), ({ index }) => sample.slice(0, index + 1)),
    ),
  );
  for (const dropped of [...prefixes].sort((a, b) => a.length - b.length)) {
    if (!named && PLACEHOLDER.test(dropped)) candidates.push(...bases.map((root) => ({ root, dropped })));
    // Without `root`, a path counts as moved only if it passes through a folder named like the manifest's.
    if (named || path.basename(dropped) === path.basename(bases[0]))
      candidates.push({ root: bases[0], dropped });
  }
  let best = { location: candidates[0], found: 0 };
  for (const location of candidates) {
    const { root, dropped } = location;
    const found = samples.filter((sample) => {
      // A root that was named overrides absolute paths, even those that still exist.
      const rest = sample.slice(dropped.length);
      return sample.startsWith(dropped) && !(named && path.isAbsolute(rest)) && exists(root, rest);
    }).length;
    if (found > best.found) best = { location, found };
    if (found === samples.length) break;
  }
  return best.location;
}

function checkPath(path: string, where: () => string, options: CorpusOptions): void {
  if (path === '') throw badManifest(where(), 'The path is empty.', 'Fill it in, or remove the row.');
  if (path.length > MOST_PATH_CHARACTERS && !isCommand(path)) {
    throw badManifest(
      where(),
      `The path has ${counted(path.length, 'character')}.`,
      'Check the quotation marks.',
    );
  }
  if (isCommand(path) && !options.allowCommands) {
    throw new SonorantError('bad-option', {
      where: where(),
      problem: `The audio comes from a shell command: ${path.slice(0, 200)}`,
      remedy: 'If you trust every command in this corpus, pass `allowCommands`.',
    });
  }
  if (hasNpyName(path) && !options.timeAxis && !options.npyRate) {
    throw new SonorantError('bad-option', {
      where: where(),
      problem: 'A .npy file does not say what it holds.',
      remedy:
        'For features, pass `timeAxis: "first"` (frames × dimensions) or `timeAxis: "last"`. ' +
        'For waveforms, pass `npyRate` with their sample rate.',
    });
  }
}

/** The `path` column as it resolves on this machine, with the folder that it is relative to. */
export function settlePaths(listing: Listing, options: CorpusOptions): { root: string; paths: TextColumn } {
  const { table, origin } = listing;

  const given = findColumn(table, 'path');
  if (!given) {
    const names = table.columns.map(({ name }) => name.slice(0, 40));
    throw badManifest(
      origin?.file ?? listing.source,
      `There is no "path" column; the header has: ${listSome(names, 12)}.`,
      'Start the manifest with a header, and call the column of files "path".',
    );
  }
  if (!origin) {
    // These paths came from the file system, so they are right as they are.
    for (let row = 0; row < table.length; row++)
      checkPath(textAt(given, row), () => whereIs(listing, row), options);
    return { root: files().path.resolve(listing.bases[0]), paths: given };
  }

  const from = withSlashes(options.replacePrefix?.from ?? '');
  const to = withSlashes(options.replacePrefix?.to ?? '');
  let replaced = 0;
  function pathAt(row: number): string {
    const cell = textAt(given as TextColumn, row);
    if (isCommand(cell)) return from ? cell.replaceAll(from, () => (replaced++, to)) : cell;
    const path = withSlashes(cell);
    if (!options.replacePrefix || !path.startsWith(from)) return path;
    replaced++;
    const rest = path.slice(from.length);
    if (to === '') return rest.replace(/^\/+/, '');
    return to + (from.endsWith('/') && !to.endsWith('/') ? '/' : '') + rest;
  }

  const count = Math.min(PROBES, table.length);
  const samples = Array.from({ length: count }, (_, i) =>
    pathAt(Math.floor((i * table.length) / count)),
  ).filter((path) => path !== '' && path.length < MOST_PATH_CHARACTERS && !isCommand(path));
  // The user typed the new prefix, so it may be relative to where they are.
  const bases = options.root ? [options.root] : [...listing.bases, ...(to ? ['.'] : [])];
  // `..` leaves the real folder, so links are followed first.
  const real = bases.filter((base) => files().stat(base)).map((base) => files().realPath(base));
  const { root, dropped } = locate(samples, real, options.root !== undefined);
  if (dropped) note(options, `${listing.source}: paths that start with ${dropped} are read from ${root}.`);

  const paths = computeColumn('path', table.length, (row) => {
    const path = pathAt(row);
    checkPath(path, () => whereIs(listing, row), options);
    return path.startsWith(dropped) && !isCommand(path) ? path.slice(dropped.length) : path;
  });
  if (options.replacePrefix && replaced === 0) {
    throw new SonorantError('bad-option', {
      where: listing.source,
      problem: `No path starts with "${from}"; the first is "${textAt(given, 0)}".`,
      remedy: 'Correct `replacePrefix`.',
    });
  }
  return { root, paths };
}
