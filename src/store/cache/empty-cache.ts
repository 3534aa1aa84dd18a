// Removes from a cache what Sonorant put there, and nothing that anyone else did.
import { files } from '../../core/platform.js';
import { CACHE_TAG_FILE, isCacheFolder } from './cache-folder.js';
import { hasStoreMark } from '../description.js';
import { DESCRIPTION_FILE, leftoversIn, LITTER } from '../store-folder.js';

/** Records and dataset entries are named after fingerprints. The queue's folder is hidden, and ours alone. */
const ENTRY_NAME = /^([0-9a-f]{32}(-\d+-\d+)?\.safetensors|\.sonorant-partial-.*)$/;
const QUEUE_FOLDER = /^\.sonorant-queue-[0-9a-f]{16}$/;

export interface CacheContents {
  readonly ours: string[];
  /** Other people's files, and links, which are never followed. */
  readonly foreign: string[];
  /** The cache and every folder in it, each after those that it holds. */
  readonly folders: string[];
}

/** Sorts all that is under a cache folder, apart from tags, locks and the operating system's litter. */
export function cacheContents(cache: string): CacheContents {
  const { path } = files();
  const contents: CacheContents = { ours: [], foreign: [], folders: [] };
  const inStores = new Set<string>();

  function visit(folder: string): void {
    if (hasStoreMark(folder)) {
      for (const name of [DESCRIPTION_FILE, ...leftoversIn(folder, () => false)])
        inStores.add(path.join(folder, name));
    }
    const isTagged = isCacheFolder(folder);
    const isQueue = isTagged && QUEUE_FOLDER.test(path.basename(folder));
    for (const name of files().list(folder)) {
      const entry = path.join(folder, name);
      const kind = files().stat(entry)?.kind;
      if (!kind || files().realPath(entry) !== entry) contents.foreign.push(entry);
      else if (kind === 'folder') visit(entry);
      else if (inStores.has(entry) || (isTagged && ENTRY_NAME.test(name))) contents.ours.push(entry);
      else if (!LITTER.test(name) && !(isTagged && name === CACHE_TAG_FILE))
        (isQueue ? contents.ours : contents.foreign).push(entry);
    }
    contents.folders.push(folder);
  }

  visit(files().realPath(cache));
  return contents;
}

/** Removes our files, then the folders that hold nothing else. A tag goes last, so that a rerun can finish. */
export function emptyCache({ ours, foreign, folders }: CacheContents): void {
  const { path } = files();
  const needed = new Set<string>();
  for (const file of foreign) {
    for (let folder = path.dirname(file); !needed.has(folder); folder = path.dirname(folder))
      needed.add(folder);
  }
  for (const file of ours) files().remove(file);
  for (const folder of folders) if (!needed.has(folder)) files().remove(folder);
}

/** For a command that has finished with its cache. */
export function removeCache(folder: string): void {
  emptyCache(cacheContents(folder));
}
