// Reads the parts of entries, and checks each against its checksum.
import { checkLoaded } from '../../core/arrays/structure.js';
import type { ByteSource } from '../../core/io/files.js';
import { crc32, decodeEntry, type Part } from './entry.js';
import { damaged } from './log.js';
import { copiedLength } from './prefix.js';
import type { Entry, Place } from './roster.js';
import type { Speaker } from './speaker.js';

/** A source may reuse its memory at the next read, and may bring a faster CRC-32. */
export interface LogSource extends ByteSource {
  readonly crc32?: (bytes: Uint8Array) => number;
}

/** Copies that are this close are read together. */
const MOST_GAP_BYTES = 8192;

export const checksumOf = (source: LogSource, bytes: Uint8Array): number =>
  (source.crc32 ?? crc32)(bytes) | 0;

function partOf(source: LogSource, entry: Entry, part: Part): Uint8Array | undefined {
  const { ownChecksum, narrowLength, narrowChecksum, restChecksum } = entry.label;
  const own = entry.start + entry.labelLength;
  const narrow = own + entry.rowsLength;
  const rest = narrow + narrowLength;
  const [start, end, checksum] =
    part === 'own'
      ? [own, narrow, ownChecksum]
      : part === 'narrow'
        ? [narrow, rest, narrowChecksum]
        : [rest, entry.start + entry.length, restChecksum];
  const bytes = source.read(start, end - start);
  return checksumOf(source, bytes) === checksum ? bytes : undefined;
}

export const isWhole = (source: LogSource, place: Place): boolean =>
  place.label !== undefined &&
  (['own', 'narrow', 'rest'] as const).every((part) => partOf(source, place as Entry, part));

export function readPart(source: LogSource, entry: Entry, part: Part): Uint8Array {
  const bytes = partOf(source, entry, part);
  if (!bytes) throw damaged(source, `The data of "${entry.label.name}" do`);
  return bytes;
}

export function readSpeaker(source: LogSource, entry: Entry): Speaker {
  let speaker: Speaker | undefined;
  checkLoaded(
    source.name,
    () => (speaker = decodeEntry(entry.label, (part) => readPart(source, entry, part))),
  );
  return speaker as Speaker;
}

/** Where an index has an entry's rows, or NaN. */
const copiedRowsOf = (entry: Entry): number =>
  entry.copy > 0 && copiedLength(entry) > entry.labelLength ? entry.copy + entry.labelLength : NaN;

/** Each entry's own rows in turn, from an index where it has them. */
export function readOwnRows(
  source: LogSource,
  entries: readonly Entry[],
  use: (bytes: Uint8Array, row: number) => void,
): void {
  for (let row = 0; row < entries.length;) {
    const start = copiedRowsOf(entries[row]);
    let [last, end] = [row, start];
    for (; last < entries.length; last++) {
      const next = copiedRowsOf(entries[last]);
      if (!(next >= end && next <= end + MOST_GAP_BYTES)) break;
      end = next + entries[last].rowsLength;
    }
    const run = last > row ? source.read(start, end - start) : undefined;
    for (; run && row < last; row++) {
      const at = copiedRowsOf(entries[row]) - start;
      const bytes = run.subarray(at, at + entries[row].rowsLength);
      if (checksumOf(source, bytes) !== entries[row].label.ownChecksum) break;
      use(bytes, row);
    }
    if (!run || row < last) use(readPart(source, entries[row], 'own'), row++);
  }
}
