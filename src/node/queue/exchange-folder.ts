import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { locatedAt, SonorantError } from '../../core/errors.js';
import { isCacheFolder, makeCacheFolder } from '../../store/cache/cache-folder.js';
import { listIfThere } from '../../store/store-folder.js';
import { isLocked, lockFolder } from '../files/lock.js';

const NAME = /^\.sonorant-queue-[0-9a-f]{16}$/;

export interface ExchangeFolder {
  /** Differs for every run. */
  readonly id: string;
  readonly path: string;
  remove(): void;
}

function removeFolder(path: string): void {
  try {
    // A worker may be finishing a file in it.
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // It may be another user's. It is still marked as a cache.
  }
}

/** Removes the folders of killed coordinators. A folder is locked before it is marked, so a new one is safe. */
function sweep(parent: string): void {
  for (const name of listIfThere(parent).filter((entry) => NAME.test(entry))) {
    const path = join(parent, name);
    try {
      if (isCacheFolder(path) && !isLocked(path)) removeFolder(path);
    } catch {
      // Its own run has just removed it, or it is not ours to read.
    }
  }
}

/** Makes one run's folder of inputs and results inside `parent`. */
export function makeExchangeFolder(parent: string): ExchangeFolder {
  const id = randomBytes(8).toString('hex');
  const path = resolve(parent, `.sonorant-queue-${id}`);
  let release: (() => void) | undefined;
  function remove(): void {
    process.off('exit', remove);
    removeFolder(path);
    release?.();
  }
  try {
    sweep(parent);
    release = lockFolder(path);
    makeCacheFolder(path);
  } catch (error) {
    remove();
    if (!(error instanceof SonorantError)) throw error;
    throw locatedAt(path, error, 'Name a shared folder that you can write to with `folder`.');
  }
  process.once('exit', remove);
  return { id, path, remove };
}
