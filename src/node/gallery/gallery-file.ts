// A speakers file that several processes share. Each read sees its latest state, and each change holds its lock.
import { accessSync, constants } from 'node:fs';
import { concatBytes } from '../../core/arrays/bytes.js';
import { SonorantError } from '../../core/errors.js';
import { memorySource } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import type { Payload } from '../../speakers/gallery/entry.js';
import { logParts, settledEndOf, writeLog, type Change } from '../../speakers/gallery/log.js';
import { catchUp, despiteWriters, stampOf, type LogSource } from '../../speakers/gallery/read-log.js';
import type { Roster } from '../../speakers/gallery/roster.js';
import { loadSpeakers, payloadsOf } from '../../speakers/gallery/speaker-file.js';
import { onFile } from '../files/file-errors.js';
import { createFile } from '../files/file-sink.js';
import { claimOutput, type OutputClaim } from '../files/output-ledger.js';
import { appendChanges, openLog } from './log-file.js';

/** The file at one moment. The source is open only during the call that was given it. */
export interface View {
  readonly source: LogSource;
  readonly roster: Roster;
}

export interface GalleryFile {
  readonly path: string;
  /** `look` runs again if a writer erases what it reads. A missing file holds nobody. */
  read<Result>(look: (view: View) => Result): Result;
  /** Makes the changes that `plan` returns. Throws a `conflict` with the reason `locked` while another writer does. */
  change(plan: (view: View) => readonly Change[]): void;
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function* payloadsAfter({ source, roster }: View, changes: readonly Change[]): Generator<Payload> {
  const changed = new Map(changes.map(({ id, payload }) => [id, payload]));
  for (const { id, start, length, labelLength } of roster.entries()) {
    const payload = changed.has(id) ? changed.get(id) : { labelLength, bytes: source.read(start, length) };
    if (payload) yield payload;
  }
  for (const { id, payload } of changes) if (id >= roster.nextId && payload) yield payload;
}

export function galleryFile(path: string): GalleryFile {
  let roster: Roster | undefined;
  /** A file that is not a log is read whole, and made one in memory. */
  let converted: { readonly stamp: string; readonly source: LogSource } | undefined;

  function open(): LogSource {
    const found = files().stat(path);
    // A pipe can be read only once.
    const stamp = found?.kind === 'special' ? found.kind : stampOf(path);
    if (converted?.stamp === stamp) return converted.source;
    converted = undefined;
    if (found?.kind === 'file') {
      const source = openLog(path);
      let isLog = false;
      try {
        isLog = settledEndOf(source) !== undefined;
        if (isLog) return source;
      } finally {
        if (!isLog) source.close();
      }
    }
    const speakers = !found || (found.kind === 'file' && found.size === 0) ? [] : loadSpeakers(path);
    converted = { stamp, source: memorySource(concatBytes(logParts(payloadsOf(speakers))), path) };
    return converted.source;
  }

  function read<Result>(look: (view: View) => Result): Result {
    return despiteWriters(path, () => {
      const source = open();
      try {
        roster = catchUp(source, settledEndOf(source) ?? 0, roster);
        return look({ source, roster });
      } finally {
        source.close();
      }
    });
  }

  function rewrite(claim: OutputClaim, changes: readonly Change[]): void {
    const output = createFile(claim.path, { partial: claim.partial, isPrivate: true });
    try {
      read((view) => writeLog(output, payloadsAfter(view, changes)));
      output.commit();
    } finally {
      output.abort();
    }
  }

  function change(plan: (view: View) => readonly Change[]): void {
    if (files().stat(path)?.kind === 'special') {
      const remedy = 'Move it away, or choose another output.';
      throw new SonorantError('conflict', { where: path, problem: 'This is not a regular file.', remedy });
    }
    const claim = claimOutput(path);
    try {
      const changes = read(plan);
      if (changes.length === 0) return;
      if (converted || !isWritable(claim.path)) return rewrite(claim, changes);
      onFile(path, () => appendChanges(claim.path, roster as Roster, changes));
      if (read((view) => view.roster.end > 2 * view.roster.liveBytes)) compact(claim);
    } finally {
      claim.release();
    }
  }

  /** Once half of the file is erased space, so that its cost is spread over as many changes as it has speakers. */
  function compact(claim: OutputClaim): void {
    try {
      rewrite(claim, []);
    } catch (error) {
      // The change itself stands, even with no room for a second copy. The next one tries again.
      if (!(error instanceof SonorantError)) throw error;
    }
  }

  return { path, read, change };
}
