// The one way that a folder becomes a Sonorant cache: what we put in it can be made again, and may be removed.
import { readAll } from '../../core/io/files.js';
import { writeOwnFile } from '../../core/io/write-file.js';
import { files } from '../../core/platform.js';
import { decodeUtf8, encodeUtf8 } from '../../core/text/text.js';
import { isPartial, refuseOccupied } from '../store-folder.js';

/** Backup programs skip a folder with this file (the Cache Directory Tagging Specification). */
export const CACHE_TAG_FILE = 'CACHEDIR.TAG';
const MOST_TAG_BYTES = 1024;

// Other programs tag their caches too, so the signature alone does not count.
const CACHE_TAG = `Signature: 8a477f597d28d172789f06886806bc55
# This folder is a Sonorant cache.`;
const ADVICE = ' `sonorant clean` removes what Sonorant put in it.\n';

export function isCacheFolder(folder: string): boolean {
  const tag = files().path.join(folder, CACHE_TAG_FILE);
  const found = files().stat(tag);
  if (found?.kind !== 'file' || found.size > MOST_TAG_BYTES) return false;
  return decodeUtf8(readAll(files().open(tag))).startsWith(CACHE_TAG);
}

/** Makes a new or empty folder a cache, and refuses one that holds other files. Returns its absolute path. */
export function makeCacheFolder(folder: string): string {
  try {
    if (!isCacheFolder(folder)) {
      refuseOccupied(folder, 'a Sonorant cache');
      writeOwnFile(files().path.join(folder, CACHE_TAG_FILE), [encodeUtf8(CACHE_TAG + ADVICE)]);
    }
  } catch (error) {
    // Another process may have made it just now.
    if (!isCacheFolder(folder)) throw error;
  }
  return files().path.resolve(folder);
}

/**
 * Makes a cache for one writer: locks it, so that a second writer and `clean` are refused, and removes the
 * half-written files of dead writers. Returns the release.
 */
export function claimCacheFolder(folder: string): () => void {
  const release = files().lock(makeCacheFolder(folder));
  for (const name of files().list(folder).filter(isPartial)) files().remove(files().path.join(folder, name));
  return release;
}
