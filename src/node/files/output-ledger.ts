import { appendFileSync, existsSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { SonorantError } from '../../core/errors.js';
import type { ByteSink, ByteSource, OutputOptions } from '../../core/io/files.js';
import { checksumOf, fingerprint } from '../../core/fingerprint.js';
import { onFile } from './file-errors.js';
import { createFile, PARTIAL_PREFIX } from './file-sink.js';
import { openFile } from './file-source.js';
import { throughLinks } from './links.js';
import { lockFolder } from './lock.js';

/** Lists what Sonorant wrote in its folder, a line each: a digest of the contents, then the name as JSON. */
const LEDGER = '.sonorant-outputs';

// Nobody edits a file this large by hand, so its size and ends identify it.
const WHOLE_DIGEST_BYTES = 64 << 20;
const END_BYTES = 1 << 20;

function inspect<Result>(path: string, look: (source: ByteSource) => Result): Result {
  const source = openFile(path, false);
  try {
    return look(source);
  } finally {
    source.close();
  }
}

function digestOf(source: ByteSource): string {
  if (source.size <= WHOLE_DIGEST_BYTES) return checksumOf(source).slice(0, 32);
  return fingerprint([
    source.size,
    source.read(0, END_BYTES),
    source.read(source.size - END_BYTES, END_BYTES),
  ]);
}

const ledgerOf = (path: string): string => join(dirname(path), LEDGER);
const entryFor = (path: string, contents: string): string =>
  `${inspect(contents, digestOf)} ${JSON.stringify(basename(path))}\n`;
const isListed = (path: string, entry: string): boolean =>
  existsSync(ledgerOf(path)) && readFileSync(ledgerOf(path), 'utf8').includes(entry);

function refuseForeign(path: string, { isOurs }: OutputOptions): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (!existing) return;
  if (existing.isFile()) {
    if (existing.size === 0) return;
    if (isOurs ? inspect(path, isOurs) : isListed(path, entryFor(path, path))) return;
  }
  throw new SonorantError('conflict', {
    where: path,
    problem: existing.isFile()
      ? 'This file is not as Sonorant wrote it, so it will not be replaced.'
      : 'This is not a regular file.',
    remedy: 'Move it away, or choose another output.',
  });
}

/** Makes this process the one writer of a file, with a lock in a folder beside it. Returns the release. */
function lockOutput(named: string, folder: string): () => void {
  let release: () => void;
  try {
    release = lockFolder(folder);
  } catch (error) {
    if (!(error instanceof SonorantError)) throw error;
    const { code, problem, remedy, reason, cause } = error;
    throw new SonorantError(code, { where: named, problem, remedy, reason, cause });
  }
  return () => {
    release();
    try {
      rmdirSync(folder);
    } catch {
      // The next writer has already put its claim there.
    }
  };
}

export interface OutputClaim {
  /** With links followed. */
  readonly path: string;
  /** Where to write its replacement. Nothing is there. */
  readonly partial: string;
  readonly release: () => void;
}

/** Makes this process the one writer of a file, or throws `conflict`. */
export function claimOutput(named: string): OutputClaim {
  const path = onFile(named, () => throughLinks(named));
  // Named after the output, so that the next writer clears what a killed one left.
  const key = fingerprint(basename(path));
  const partial = join(dirname(path), PARTIAL_PREFIX + key);
  const release = lockOutput(named, join(dirname(path), `.sonorant-lock-${key}`));
  try {
    onFile(named, () => rmSync(partial, { force: true }));
    return { path, partial, release };
  } catch (error) {
    release();
    throw error;
  }
}

/** A sink for a path that the user named. It replaces only an empty file or one of ours, and has one writer. */
export function createOutput(named: string, options: OutputOptions = {}): ByteSink {
  onFile(named, () => refuseForeign(throughLinks(named), options));
  const { path, partial, ...claim } = claimOutput(named);
  let release: (() => void) | undefined = claim.release;
  let sink: ByteSink | undefined;

  function abort(): void {
    if (!release) return;
    sink?.abort();
    release();
    release = undefined;
  }
  function beforeRename(): void {
    refuseForeign(path, options);
    if (options.isOurs) return;
    // Record the file before the rename, so that it is still known as ours after a crash between the two.
    const entry = entryFor(path, partial);
    if (!isListed(path, entry)) appendFileSync(ledgerOf(path), entry);
  }
  function commit(): void {
    try {
      sink?.commit();
    } finally {
      abort();
    }
  }

  try {
    sink = createFile(path, { partial, beforeRename, isPrivate: options.private });
    return { ...sink, commit, abort };
  } catch (error) {
    abort();
    throw error;
  }
}
