import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { counted, listSome } from '../../core/text/text.js';
import { isCacheFolder } from './cache-folder.js';
import { hasStoreMark, isStore, readDescription } from '../description.js';
import { cacheContents, emptyCache } from './empty-cache.js';
import { filesOf } from '../publish.js';
import { DESCRIPTION_FILE, isPartial, leftoversIn, RECEIPTS_FOLDER, removeIfBare } from '../store-folder.js';

export interface CleanedPath {
  readonly path: string;
  /** A cache folder; what an unfinished build left in a store; or a half-written file that was abandoned. */
  readonly kind: 'cache' | 'checkpoint' | 'partial';
  readonly bytes: number;
}

export interface CleanReport {
  readonly removed: readonly CleanedPath[];
  readonly bytes: number;
  /** What was left alone because it is in use, cannot be read or is not ours, and why. */
  readonly kept: readonly { readonly path: string; readonly reason: string }[];
}

/** Outside a locked folder, nothing else tells an abandoned file from one being written. */
const ABANDONED_AFTER_MILLISECONDS = 3_600_000;
const NEVER_ENTERED = ['node_modules', '.git'];

/** The folders in a folder, without links, which could lead anywhere. `folder` is a real path. */
function innerFolders(folder: string): string[] {
  const paths = files()
    .list(folder)
    .map((name) => files().path.join(folder, name));
  return paths.filter((path) => files().stat(path)?.kind === 'folder' && files().realPath(path) === path);
}

function sizeOf(path: string): number {
  const found = files().stat(path);
  if (!found || files().realPath(path) !== path) return 0;
  if (found.kind === 'file') return found.size;
  return files()
    .list(path)
    .reduce((sum, name) => sum + sizeOf(files().path.join(path, name)), 0);
}

const totalSize = (paths: string[]): number => paths.reduce((sum, path) => sum + sizeOf(path), 0);

/** The files of builds that never finished. Receipts are small, and stay with a finished store. */
function checkpointsIn(store: string): string[] {
  if (!files().stat(files().path.join(store, DESCRIPTION_FILE))) return leftoversIn(store, () => false);
  const used = filesOf(readDescription(store));
  return leftoversIn(store, (name) => used.has(name) || name.startsWith(RECEIPTS_FOLDER));
}

/**
 * Removes, at any depth under `root`, Sonorant's cache folders, the shards of unfinished builds and abandoned
 * half-written files. Stores, models, results and other people's files stay, as does whatever is being written.
 */
export function cleanCaches(
  root: string,
  { dryRun = false }: { readonly dryRun?: boolean } = {},
): CleanReport {
  const { path } = files();
  const removed: CleanedPath[] = [];
  const kept: { path: string; reason: string }[] = [];

  /** Runs `clean` unless another process is writing in one of the folders. */
  function whileLocked(folders: string[], clean: () => void): void {
    const releases: (() => void)[] = [];
    try {
      for (const folder of folders) releases.push(files().lock(folder));
      clean();
    } finally {
      for (const release of releases) release();
    }
  }

  function cleanCache(folder: string): void {
    const isOurs = (inner: string): boolean => isCacheFolder(inner) || hasStoreMark(inner);
    whileLocked(cacheContents(folder).folders.filter(isOurs), () => {
      const contents = cacheContents(folder);
      const { ours, foreign } = contents;
      if (ours.length > 0 || foreign.length === 0)
        removed.push({ path: folder, kind: 'cache', bytes: totalSize(ours) });
      if (foreign.length > 0) {
        const names = listSome(
          foreign.map((file) => path.relative(folder, file)),
          3,
        );
        const reason = `It holds ${counted(foreign.length, 'file')} that Sonorant did not write (${names}).`;
        kept.push({ path: folder, reason });
      }
      if (!dryRun) emptyCache(contents);
    });
  }

  function cleanStore(folder: string): void {
    if (checkpointsIn(folder).length === 0 && isStore(folder)) return;
    whileLocked([folder], () => {
      const leftovers = checkpointsIn(folder).map((name) => path.join(folder, name));
      removed.push({ path: folder, kind: 'checkpoint', bytes: totalSize(leftovers) });
      if (!dryRun) for (const file of leftovers) files().remove(file);
    });
    if (!dryRun) removeIfBare(folder);
  }

  function cleanPartials(folder: string): void {
    for (const file of files()
      .list(folder)
      .filter(isPartial)
      .map((name) => path.join(folder, name))) {
      if (Date.now() - (files().stat(file)?.modified ?? Infinity) < ABANDONED_AFTER_MILLISECONDS) {
        kept.push({ path: file, reason: 'It was written to within the last hour.' });
        continue;
      }
      removed.push({ path: file, kind: 'partial', bytes: sizeOf(file) });
      if (!dryRun) files().remove(file);
    }
  }

  function visit(folder: string): void {
    try {
      if (isCacheFolder(folder)) return cleanCache(folder);
      if (isStore(folder) || hasStoreMark(folder)) return cleanStore(folder);
      cleanPartials(folder);
      innerFolders(folder)
        .filter((inner) => !NEVER_ENTERED.includes(path.basename(inner)) && !isPartial(path.basename(inner)))
        .forEach(visit);
    } catch (error) {
      if (!(error instanceof SonorantError)) throw error;
      kept.push({ path: folder, reason: error.problem });
    }
  }

  const start = files().realPath(root);
  if (files().stat(start)?.kind !== 'folder') {
    throw new SonorantError('bad-option', {
      where: root,
      problem: 'This is not a folder.',
      remedy: 'Name the folder to clean.',
    });
  }
  visit(start);
  return { removed, bytes: removed.reduce((sum, { bytes }) => sum + bytes, 0), kept };
}
