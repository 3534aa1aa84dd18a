import { randomBytes } from 'node:crypto';
import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { ByteSink } from '../../core/io/files.js';
import { onFile } from './file-errors.js';
import { makeFolder } from './links.js';

/** How the name of a file that is not yet complete begins. */
export const PARTIAL_PREFIX = '.sonorant-partial-';

const BUFFER_BYTES = 1 << 18;
const MOST_BYTES_A_WRITE = 1 << 30;

/** Renames, and syncs the folder so that the new name survives a power cut. */
export function renameDurably(from: string, to: string): void {
  renameSync(from, to);
  if (process.platform === 'win32') return;
  const folder = openSync(dirname(to), 'r');
  try {
    fsyncSync(folder);
  } catch {
    // Some network file systems cannot sync a folder. The rename itself stands.
  } finally {
    closeSync(folder);
  }
}

/** Opens the file that will replace `path`, with the owner, group and mode of what is there. */
function openReplacement(path: string, partial: string, isPrivate: boolean): number {
  makeFolder(dirname(path));
  const existing = statSync(path, { throwIfNoEntry: false });
  const descriptor = openSync(partial, 'wx', existing || isPrivate ? 0o600 : 0o666);
  if (!existing) return descriptor;
  for (const copy of [
    () => fchownSync(descriptor, -1, existing.gid),
    () => fchownSync(descriptor, existing.uid, -1),
    () => fchmodSync(descriptor, existing.mode & 0o777),
  ]) {
    try {
      copy();
    } catch {
      // Only root may give a file away, and some file systems have neither owners nor modes.
    }
  }
  return descriptor;
}

export interface FileOptions {
  /** Where the file is written until it is complete. */
  readonly partial?: string;
  /** Sees the complete file, and may refuse it. */
  readonly beforeRename?: () => void;
  readonly isPrivate?: boolean;
}

/** Writes beside `path`, and renames into place. */
export function createFile(
  path: string,
  {
    partial = join(dirname(path), `${PARTIAL_PREFIX}${process.pid}-${randomBytes(6).toString('hex')}`),
    beforeRename,
    isPrivate = false,
  }: FileOptions = {},
): ByteSink {
  let descriptor: number | undefined = onFile(path, () => openReplacement(path, partial, isPrivate));
  const buffer = new Uint8Array(BUFFER_BYTES);
  let buffered = 0;
  let written = 0;

  function put(offset: number, bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length;) {
      const count = Math.min(bytes.length - done, MOST_BYTES_A_WRITE);
      done += onFile(path, () => writeSync(descriptor as number, bytes, done, count, offset + done));
    }
  }

  function append(bytes: Uint8Array): void {
    put(written, bytes);
    written += bytes.length;
  }

  function flush(): void {
    append(buffer.subarray(0, buffered));
    buffered = 0;
  }

  function close(): void {
    const open = descriptor;
    descriptor = undefined;
    if (open !== undefined) closeSync(open);
  }

  return {
    write(bytes) {
      if (buffered + bytes.length > BUFFER_BYTES) flush();
      if (bytes.length > BUFFER_BYTES) return append(bytes);
      buffer.set(bytes, buffered);
      buffered += bytes.length;
    },
    writeAt(offset, bytes) {
      flush();
      put(offset, bytes);
    },
    commit() {
      flush();
      onFile(path, () => {
        fsyncSync(descriptor as number);
        close();
        beforeRename?.();
        renameDurably(partial, path);
      });
    },
    abort() {
      close();
      rmSync(partial, { force: true });
    },
  };
}
