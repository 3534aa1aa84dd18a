// A log on disk: reading it in place, and changing it durably.
import { closeSync, fdatasyncSync, fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { checkRange } from '../../core/io/files.js';
import { encodeHeader, type Change, type Header } from '../../speakers/gallery/log.js';
import { copiedLength, encodePrefix, INDEX_ID, PREFIX_BYTES, wordAt } from '../../speakers/gallery/prefix.js';
import type { LogSource } from '../../speakers/gallery/read-entry.js';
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

/** Erases what the log supersedes, copies included, and then says so in the header. */
function settle(descriptor: number, superseded: readonly Place[], header: Header): void {
  for (const place of superseded) {
    writeAt(descriptor, place.start, new Uint8Array(place.length));
    if (place.copy > 0) writeAt(descriptor, place.copy, new Uint8Array(copiedLength(place)));
  }
  if (superseded.length > 0) fdatasyncSync(descriptor);
  writeAt(descriptor, 0, encodeHeader(header));
}

/** The header for the log with these entries at its end. They are synced, or else taken back. */
function append(descriptor: number, roster: Roster, changes: readonly Change[]): Header {
  let [end, index, chain] = [roster.end, roster.index, roster.last?.chain ?? 0];
  try {
    changes.forEach(({ id, payload }, i) => {
      if (id === INDEX_ID) index = end;
      const prefix = encodePrefix(id, payload, i === changes.length - 1, chain);
      for (const part of payload ? [prefix, payload.bytes] : [prefix]) {
        writeAt(descriptor, end, part);
        end += part.length;
      }
      chain = wordAt(prefix, PREFIX_BYTES - 4);
    });
    fdatasyncSync(descriptor);
    return { settledEnd: end, index };
  } catch (error) {
    ftruncateSync(descriptor, roster.end);
    throw error;
  }
}

function editing(path: string, edit: (descriptor: number) => void): void {
  const descriptor = openSync(path, 'r+');
  try {
    edit(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Cuts off the half change that a killed writer left, or syncs and settles its whole one. The caller holds the lock. */
export function finishInterrupted(path: string, roster: Roster): void {
  editing(path, (descriptor) => {
    if (fstatSync(descriptor).size === roster.settledEnd) return;
    ftruncateSync(descriptor, roster.end);
    fdatasyncSync(descriptor);
    const unerased = roster.unerased.map(({ place }) => place);
    settle(descriptor, unerased, { settledEnd: roster.end, index: roster.index });
  });
}

/** Makes the changes to a settled log, all or none, and erases the entries that they supersede. The caller holds the lock. */
export function appendChanges(path: string, roster: Roster, changes: readonly Change[]): void {
  const superseded = changes.flatMap(({ id }) => roster.placeOf(id) ?? []);
  editing(path, (descriptor) => settle(descriptor, superseded, append(descriptor, roster, changes)));
}
