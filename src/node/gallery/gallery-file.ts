// A speakers file that several processes share. Each read sees its latest state, and each change holds its lock.
import { accessSync, constants } from 'node:fs';
import { concatBytes } from '../../core/arrays/bytes.js';
import { SonorantError } from '../../core/errors.js';
import { memorySource } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import type { Payload } from '../../speakers/gallery/entry.js';
import {
  headerOf,
  indexOf,
  logParts,
  writeLog,
  type Change,
  type Header,
} from '../../speakers/gallery/log.js';
import { copiedLength, ENTRIES_AN_INDEX, PREFIX_BYTES } from '../../speakers/gallery/prefix.js';
import type { LogSource } from '../../speakers/gallery/read-entry.js';
import { despiteWriters, logReader, stampOf } from '../../speakers/gallery/read-log.js';
import type { Roster } from '../../speakers/gallery/roster.js';
import { loadSpeakers, payloadsOf } from '../../speakers/gallery/speaker-file.js';
import { onFile } from '../files/file-errors.js';
import { createFile } from '../files/file-sink.js';
import { claimOutput, type OutputClaim } from '../files/output-ledger.js';
import { appendChanges, finishInterrupted, openLog } from './log-file.js';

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
  for (const { id, start, length, labelLength, rowsLength } of roster.entries()) {
    const payload = changed.has(id)
      ? changed.get(id)
      : { labelLength, rowsLength, bytes: source.read(start, length) };
    if (payload) yield payload;
  }
  for (const { id, payload } of changes) if (id >= roster.nextId && payload) yield payload;
}

function nextIndex({ source, roster }: View): Change {
  const copies = roster.unindexed.map((place) =>
    source.read(place.start - PREFIX_BYTES, PREFIX_BYTES + copiedLength(place)).slice(),
  );
  return indexOf(roster.index, copies);
}

export function galleryFile(path: string): GalleryFile {
  let rosterOf = logReader();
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
        isLog = headerOf(source) !== undefined;
        if (isLog) return source;
      } finally {
        if (!isLog) source.close();
      }
    }
    const speakers = !found || (found.kind === 'file' && found.size === 0) ? [] : loadSpeakers(path);
    converted = { stamp, source: memorySource(concatBytes(logParts(payloadsOf(speakers))), path) };
    return converted.source;
  }

  function readOnce<Result>(look: (view: View) => Result): Result {
    const source = open();
    try {
      return look({ source, roster: rosterOf(source, headerOf(source) as Header) });
    } finally {
      source.close();
    }
  }

  function read<Result>(look: (view: View) => Result): Result {
    try {
      return despiteWriters(path, () => readOnce(look));
    } catch (error) {
      // A damaged file may be restored, and must then be read afresh.
      if (error instanceof SonorantError && error.code === 'bad-file') rosterOf = logReader();
      throw error;
    }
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
      const roster = read((view) => view.roster);
      const isInPlace = !converted && isWritable(claim.path);
      // Before the plan, which refuses to remove someone again although a killed writer has not erased them.
      if (isInPlace) onFile(path, () => finishInterrupted(claim.path, roster));
      const changes = read(plan);
      if (changes.length === 0) return;
      if (!isInPlace) return rewrite(claim, changes);
      onFile(path, () => appendChanges(claim.path, roster, changes));
      tidy(claim);
    } finally {
      claim.release();
    }
  }

  /** Drops erased space once it is half of the file, so that many changes share the cost. Or else indexes new entries. */
  function tidy(claim: OutputClaim): void {
    try {
      const now = read((view) => view.roster);
      if (now.end > 2 * now.compactBytes) rewrite(claim, []);
      else if (now.unindexed.length >= ENTRIES_AN_INDEX)
        onFile(path, () => appendChanges(claim.path, now, [read(nextIndex)]));
    } catch (error) {
      // The change itself stands, even on a disk with no room for this. The next one tries again.
      if (!(error instanceof SonorantError)) throw error;
    }
  }

  return { path, read, change };
}
