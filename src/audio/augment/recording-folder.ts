// The files in a folder of noises or impulse responses. Each thread lists it once for as long as it is unchanged.
import { SonorantError } from '../../core/errors.js';
import type { FileInfo } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import { hasAudioName } from '../extensions.js';

interface Listing {
  readonly paths: string[];
  /** The version of each folder that was listed, by its path. A folder's changes only with its own entries. */
  readonly versions: Map<string, string>;
  checkedAt: number;
}

/** Some corpora of rooms have hundreds of folders, which are too many to look at for every draw. */
const FOLDERS_CHECKED_AT_EACH_DRAW = 32;
const MILLISECONDS_BETWEEN_CHECKS = 250;
const REMEDY = 'Name a folder of recordings, or leave it out to have them generated.';

const listings = new Map<string, Listing>();

/** Undefined too for a link that loops, unless it is named as a recording. */
function infoOf(path: string): FileInfo | undefined {
  try {
    return files().stat(path);
  } catch (error) {
    if (error instanceof SonorantError && !hasAudioName(path)) return undefined;
    throw error;
  }
}

const versionOf = (folder: string): string => JSON.stringify(infoOf(folder) ?? null);

function addFolder(folder: string, listing: Listing, seen: Set<string>): void {
  const real = files().realPath(folder);
  if (seen.has(real)) return;
  seen.add(real);
  listing.versions.set(folder, versionOf(folder));
  for (const name of files().list(folder)) {
    if (name.startsWith('.') || name === 'lost+found') continue;
    const path = files().path.join(folder, name);
    const kind = infoOf(path)?.kind;
    if (kind === 'folder') addFolder(path, listing, seen);
    else if (kind !== 'special' && hasAudioName(name)) listing.paths.push(path);
  }
}

/** The audio files in and under a folder, in a fixed order. Pipes and devices are left out. */
export function recordingsIn(folder: string): readonly string[] {
  const root = files().path.resolve(folder);
  if (files().stat(root)?.kind !== 'folder') {
    const problem = 'There is no such folder.';
    throw new SonorantError('missing-file', { where: folder, problem, remedy: REMEDY });
  }
  const listing: Listing = { paths: [], versions: new Map(), checkedAt: Date.now() };
  addFolder(root, listing, new Set());
  if (listing.paths.length === 0) {
    const problem = 'The folder holds no audio files.';
    throw new SonorantError('bad-data', { where: folder, problem, remedy: REMEDY });
  }
  listings.set(root, listing);
  return listing.paths;
}

function isCurrent(listing: Listing): boolean {
  const isLarge = listing.versions.size > FOLDERS_CHECKED_AT_EACH_DRAW;
  if (isLarge && Math.abs(Date.now() - listing.checkedAt) < MILLISECONDS_BETWEEN_CHECKS) return true;
  if ([...listing.versions].some(([folder, version]) => versionOf(folder) !== version)) return false;
  listing.checkedAt = Date.now();
  return true;
}

/** The same, from this thread's last listing if no folder in it has changed. */
export function recentRecordingsIn(folder: string): readonly string[] {
  const known = listings.get(files().path.resolve(folder));
  return known && isCurrent(known) ? known.paths : recordingsIn(folder);
}
