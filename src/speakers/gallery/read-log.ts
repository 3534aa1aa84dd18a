// Reads a log that another process may be appending to, erasing from or replacing.
import { checkLoaded } from '../../core/arrays/structure.js';
import { SonorantError } from '../../core/errors.js';
import { checkRange, type ByteSource } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import { crc32, decodeEntry, decodeLabel, PARTS } from './entry.js';
import { damaged, decodePrefix, PREFIX_BYTES, wordAt } from './log.js';
import { Roster, type Entry, type Place } from './roster.js';
import type { Speaker } from './speaker.js';

/** One read of this many bytes holds a prefix and most labels. */
const GLANCE_BYTES = 256;

/** A source may reuse its memory at the next read, and may bring a faster CRC-32. */
export interface LogSource extends ByteSource {
  readonly crc32?: (bytes: Uint8Array) => number;
}

function partOf(
  source: LogSource,
  { start, labelLength, label }: Entry,
  part: number,
): Uint8Array | undefined {
  let at = start + labelLength;
  for (let before = 0; before < part; before++) at += label.lengths[before];
  const bytes = source.read(at, label.lengths[part]);
  return (source.crc32 ?? crc32)(bytes) === label.checksums[part] ? bytes : undefined;
}

export function readPart(source: LogSource, entry: Entry, part: number): Uint8Array {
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

const isWhole = (source: LogSource, place: Place): boolean =>
  place.length === 0 ||
  (place.label !== undefined && Object.values(PARTS).every((part) => partOf(source, place as Entry, part)));

const continues = (source: ByteSource, { end, last }: Roster): boolean =>
  end <= source.size && (!last || wordAt(source.read(last.at + PREFIX_BYTES - 4, 4), 0) === last.chain);

interface Commit {
  readonly places: readonly Place[];
  readonly end: number;
  readonly last: Roster['last'];
}

/** The complete changes after the roster's end. */
function* commitsAfter(source: LogSource, roster: Roster): Generator<Commit> {
  let [at, chain] = [roster.end, roster.last?.chain ?? 0];
  let places: Place[] = [];
  while (at < source.size) {
    const glance = source.read(at, Math.min(GLANCE_BYTES, source.size - at));
    const prefix = decodePrefix(glance, chain);
    const start = at + PREFIX_BYTES;
    if (!prefix || start + prefix.length > source.size) return;
    const { id, length, labelLength } = prefix;
    const text =
      PREFIX_BYTES + labelLength <= glance.length
        ? glance.subarray(PREFIX_BYTES, PREFIX_BYTES + labelLength)
        : source.read(start, labelLength);
    const label = length > 0 && crc32(text) === prefix.labelChecksum ? decodeLabel(text) : undefined;
    places.push({ id, start, length, labelLength, label });
    chain = prefix.chain;
    if (prefix.isLast) {
      yield { places, end: start + length, last: { at, chain } };
      places = [];
    }
    at = start + length;
  }
}

/** The roster of the log as it is now: `known` brought up to date, or a new one if this is another log. */
export function catchUp(source: LogSource, settledEnd: number, known?: Roster): Roster {
  checkRange(source, 0, settledEnd);
  const roster = known && known.settledEnd <= settledEnd && continues(source, known) ? known : new Roster();
  roster.settledEnd = settledEnd;
  roster.unerased = roster.unerased.filter(({ since }) => since > settledEnd);

  function apply({ places, end, last }: Commit): void {
    for (const place of places) {
      if (place.id > roster.nextId) throw damaged(source);
      roster.apply(place);
    }
    roster.end = end;
    roster.last = last;
  }

  // A change is synced before the next begins, so only the last can have been cut short by a crash.
  let latest: Commit | undefined;
  for (const commit of commitsAfter(source, roster)) {
    if (latest) apply(latest);
    latest = commit;
  }
  if (latest && (latest.end <= settledEnd || latest.places.every((place) => isWhole(source, place))))
    apply(latest);
  if (roster.end < settledEnd || roster.unreadableCount > 0) throw damaged(source);
  return roster;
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
