// Reads a log that another process may be appending to, erasing from or replacing.
import { SonorantError } from '../../core/errors.js';
import { checkRange, type ByteSource } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import { crc32, decodeLabel } from './entry.js';
import { damaged, type Header } from './log.js';
import { copiedLength, decodePrefix, INDEX_ID, PREFIX_BYTES, wordAt, type Prefix } from './prefix.js';
import { isWhole, type LogSource } from './read-entry.js';
import { Roster, type Place } from './roster.js';

/** One read of this many bytes holds a prefix and most labels. */
const GLANCE_BYTES = 256;
const INDEX_HEAD_BYTES = PREFIX_BYTES + 8;

function placeOf(prefix: Prefix, start: number, text: Uint8Array): Place {
  const { id, length, labelLength, rowsLength, chain } = prefix;
  const isSpeaker = id !== INDEX_ID && length > 0 && crc32(text) === prefix.labelChecksum;
  return {
    id,
    start,
    length,
    labelLength,
    rowsLength,
    chain,
    copy: 0,
    label: isSpeaker ? decodeLabel(text) : undefined,
  };
}

/** The complete changes after the roster's end. */
function* changesAfter(source: LogSource, roster: Roster): Generator<Place[]> {
  let [at, chain] = [roster.end, roster.last?.chain ?? 0];
  let places: Place[] = [];
  while (at < source.size) {
    const glance = source.read(at, Math.min(GLANCE_BYTES, source.size - at));
    const prefix = decodePrefix(glance, 0, chain);
    const start = at + PREFIX_BYTES;
    if (!prefix || start + prefix.length > source.size) return;
    const labelEnd = PREFIX_BYTES + prefix.labelLength;
    const text =
      labelEnd <= glance.length
        ? glance.subarray(PREFIX_BYTES, labelEnd)
        : source.read(start, prefix.labelLength);
    places.push(placeOf(prefix, start, text));
    [at, chain] = [start + prefix.length, prefix.chain];
    if (!prefix.isLast) continue;
    yield places;
    places = [];
  }
}

/** Reads the log up to its last index from the indexes alone. Stops at any fault, since the entries remain. */
function readIndexes(source: LogSource, last: number, roster: Roster): void {
  const indexes: { at: number; length: number }[] = [];
  for (let at = last; at > 0;) {
    if (!Number.isInteger(at) || at + INDEX_HEAD_BYTES > (indexes.at(-1)?.at ?? roster.settledEnd)) return;
    const head = new DataView(new Uint8Array(source.read(at, INDEX_HEAD_BYTES)).buffer);
    indexes.push({ at, length: Math.min(PREFIX_BYTES + head.getUint32(0, true), source.size - at) });
    at = head.getFloat64(PREFIX_BYTES, true);
  }
  for (const { at, length } of indexes.reverse()) {
    let bytes = source.read(at, length);
    let isOwn = false;
    for (let next = INDEX_HEAD_BYTES, isRead = false; !isRead;) {
      isRead = roster.end === at;
      const from = isRead ? 0 : next;
      const prefix = decodePrefix(bytes, from, roster.last?.chain ?? 0);
      if (!prefix) return;
      const text = bytes.subarray(from + PREFIX_BYTES, from + PREFIX_BYTES + prefix.labelLength);
      const start = roster.end + PREFIX_BYTES;
      let place = placeOf(prefix, start, text);
      if (!place.label && !isRead && prefix.length > 0) {
        // The copy is erased or damaged, and the entry itself tells which.
        if (!isOwn) [bytes, isOwn] = [new Uint8Array(bytes), true];
        place = placeOf(prefix, start, source.read(start, prefix.labelLength));
      }
      if (!roster.apply(place)) return;
      next += PREFIX_BYTES + copiedLength(prefix);
    }
  }
}

/** Whether the roster is then whole. */
function readEntries(source: LogSource, roster: Roster): boolean {
  const apply = (places: readonly Place[]): boolean => places.every((place) => roster.apply(place));
  // A change is synced before the next begins, so only the last can have been cut short by a crash.
  let latest: Place[] = [];
  for (const places of changesAfter(source, roster)) {
    if (!apply(latest)) return false;
    latest = places;
  }
  const isDone = (place: Place): boolean =>
    place.start <= roster.settledEnd || place.length === 0 || place.id === INDEX_ID || isWhole(source, place);
  if (latest.every(isDone) && !apply(latest)) return false;
  return roster.end >= roster.settledEnd && roster.unreadableCount === 0;
}

const continues = (source: ByteSource, { end, last }: Roster): boolean =>
  end <= source.size && (!last || wordAt(source.read(last.start - 4, 4), 0) === last.chain);

/** Gives the roster of a log as it is now, reading only what is new since its last call. */
export type LogReader = (source: LogSource, header: Header) => Roster;

/** What a failed call had read is kept too, or else a busy writer could hold back the reader of a long log for ever. */
export function logReader(): LogReader {
  let roster = new Roster();
  return (source, { settledEnd, index }) => {
    checkRange(source, 0, settledEnd);
    if (roster.settledEnd > settledEnd || !continues(source, roster)) roster = new Roster();
    roster.settle(settledEnd);
    if (!roster.last) readIndexes(source, index, roster);
    if (!readEntries(source, roster)) throw damaged(source);
    return roster;
  };
}

/** Changes whenever the file does. */
export const stampOf = (path: string): string => JSON.stringify(files().stat(path) ?? null);

/** What a writer erases under a reader looks like damage. It is damage only if it is seen twice in a file at rest. */
export function despiteWriters<Result>(path: string, read: () => Result): Result {
  for (let faults = 0; ;) {
    const before = stampOf(path);
    try {
      return read();
    } catch (error) {
      if (!(error instanceof SonorantError) || error.code !== 'bad-file') throw error;
      faults = stampOf(path) === before ? faults + 1 : 0;
      if (faults === 2 || files().stat(path)?.kind === 'special') throw error;
    }
  }
}
