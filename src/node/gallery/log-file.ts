// A log on disk: reading it in place, and changing it durably.
import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { checkRange } from '../../core/io/files.js';
import { encodeChange, encodeHeader, type Change } from '../../speakers/gallery/log.js';
import type { LogSource } from '../../speakers/gallery/read-log.js';
import type { Place, Roster } from '../../speakers/gallery/roster.js';
import { fileError, onFile } from '../files/file-errors.js';

/** A search makes a small read for each speaker, so all reads share one buffer. */
export function openLog(path: string): LogSource {
  const descriptor = onFile(path, () => openSync(path, 'r'));
  let buffer = new Uint8Array(0);
  const source: LogSource = {
    name: path,
    size: fstatSync(descriptor).size,
    crc32,
    read(offset, length) {
      checkRange(source, offset, length);
      if (length > buffer.length) buffer = new Uint8Array(length);
      for (let done = 0, count; done < length; done += count) {
        try {
          count = readSync(descriptor, buffer, done, length - done, offset + done);
        } catch (cause) {
          throw fileError(path, cause);
        }
        if (count === 0) checkRange({ name: path, size: offset + done }, offset, length);
      }
      return buffer.subarray(0, length);
    },
    close: () => closeSync(descriptor),
  };
  return source;
}

function writeAt(descriptor: number, offset: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;)
    done += writeSync(descriptor, bytes, done, bytes.length - done, offset + done);
}

/** Erases what the log up to `end` supersedes, and then says so in the header. */
function settle(descriptor: number, superseded: readonly Place[], end: number): void {
  for (const { start, length } of superseded) writeAt(descriptor, start, new Uint8Array(length));
  if (superseded.length > 0) fdatasyncSync(descriptor);
  writeAt(descriptor, 0, encodeHeader(end));
}

/** Makes the changes, all or none, and erases the entries that they supersede. The caller holds the lock. */
export function appendChanges(path: string, roster: Roster, changes: readonly Change[]): void {
  const descriptor = openSync(path, 'r+');
  try {
    // A killed writer may have left half a change, or a whole one that it had neither synced nor settled.
    if (fstatSync(descriptor).size > roster.end) ftruncateSync(descriptor, roster.end);
    if (roster.end > roster.settledEnd) {
      fdatasyncSync(descriptor);
      settle(
        descriptor,
        roster.unerased.map(({ place }) => place),
        roster.end,
      );
    }
    let [end, chain] = [roster.end, roster.last?.chain ?? 0];
    try {
      changes.forEach((change, i) => {
        const encoded = encodeChange(change, i === changes.length - 1, chain);
        for (const part of encoded.parts) {
          writeAt(descriptor, end, part);
          end += part.length;
        }
        chain = encoded.chain;
      });
      fdatasyncSync(descriptor);
    } catch (error) {
      ftruncateSync(descriptor, roster.end);
      throw error;
    }
    settle(
      descriptor,
      changes.flatMap(({ id }) => roster.placeOf(id) ?? []),
      end,
    );
  } finally {
    closeSync(descriptor);
  }
}
