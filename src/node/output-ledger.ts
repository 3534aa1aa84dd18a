import { appendFileSync, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { SonorantError } from '../core/errors.js';
import type { ByteSink, ByteSource, OutputOptions } from '../core/files.js';
import { checksumOf, fingerprint } from '../core/fingerprint.js';
import { onFile } from './file-errors.js';
import { createFile } from './file-sink.js';
import { openFile } from './file-source.js';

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

/** A sink for a path that the user named. It replaces only an empty file or one of ours. */
export function createOutput(named: string, options: OutputOptions = {}): ByteSink {
  // Writing through a link keeps the link.
  const path = existsSync(named) ? realpathSync(named) : named;
  onFile(named, () => refuseForeign(path, options));
  return createFile(path, (complete) => {
    refuseForeign(path, options);
    if (options.isOurs) return;
    // Listed before the rename, so that a crash between the two cannot orphan the file.
    const entry = entryFor(path, complete);
    if (!isListed(path, entry)) appendFileSync(ledgerOf(path), entry);
  });
}
