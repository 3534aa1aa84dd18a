// Version 3 of a speakers file: a safetensors file whose one tensor is a log of entries. See docs/formats.md.
import { concatBytes } from '../../core/arrays/bytes.js';
import { bytesOf } from '../../core/arrays/tensor.js';
import { SonorantError } from '../../core/errors.js';
import type { ByteSink, ByteSource } from '../../core/io/files.js';
import { decodeUtf8, encodeUtf8 } from '../../core/text/text.js';
import type { RecordFormat } from '../../store/records/record-file.js';
import type { Payload } from './entry.js';
import { copiedLength, encodePrefix, ENTRIES_AN_INDEX, INDEX_ID, PREFIX_BYTES, wordAt } from './prefix.js';

export const SPEAKERS_FORMAT: RecordFormat = {
  name: 'sonorant-speakers',
  version: 3,
  noun: 'a speakers file',
};

/** The header is rewritten in place, so it has one size, within a disk sector. */
export const HEADER_BYTES = 192;

export interface Header {
  /** Up to here the log is synced, and all that it supersedes is erased. */
  readonly settledEnd: number;
  /** Where the last index before that starts, or 0. */
  readonly index: number;
}

const OPENING = `{"__metadata__":{"format":"${SPEAKERS_FORMAT.name}","version":"${SPEAKERS_FORMAT.version}","index":"`;
const REST = /^(\d+)"\},"log":\{"dtype":"U8","shape":\[(\d+)\],"data_offsets":\[0,\2\]\}\} *$/;

export function encodeHeader({ settledEnd, index }: Header): Uint8Array {
  const length = settledEnd - HEADER_BYTES;
  const text = `${OPENING}${index}"},"log":{"dtype":"U8","shape":[${length}],"data_offsets":[0,${length}]}}`;
  const header = new Uint8Array(HEADER_BYTES);
  header[0] = HEADER_BYTES - 8;
  header.set(encodeUtf8(text.padEnd(header[0])), 8);
  return header;
}

/** Undefined for any other kind of file. */
export function headerOf(source: ByteSource): Header | undefined {
  if (source.size < HEADER_BYTES) return undefined;
  const text = decodeUtf8(source.read(8, HEADER_BYTES - 8));
  if (!text.startsWith(OPENING)) return undefined;
  const [, index, length] = REST.exec(text.slice(OPENING.length)) ?? [];
  if (length === undefined) throw damaged(source);
  return { settledEnd: HEADER_BYTES + Number(length), index: Number(index) };
}

export function damaged({ name }: Pick<ByteSource, 'name'>, what = 'The contents do'): SonorantError {
  return new SonorantError('bad-file', {
    where: name,
    problem: `${what} not match their checksum.`,
    remedy: 'The file is damaged: replace it.',
  });
}

export interface Change {
  readonly id: number;
  /** Absent for a removal. */
  readonly payload?: Payload;
}

/**
 * An index: where the previous one starts, and a copy of the start of each entry since. A reader then makes one read
 * for all of those entries, however large they are.
 */
export function indexOf(previous: number, copies: readonly Uint8Array[]): Required<Change> {
  const label = bytesOf(Float64Array.of(previous));
  return {
    id: INDEX_ID,
    payload: { labelLength: label.length, rowsLength: 0, bytes: concatBytes([label, ...copies]) },
  };
}

/** Writes a whole file, an entry at a time. */
export function writeLog(sink: Pick<ByteSink, 'write' | 'writeAt'>, payloads: Iterable<Payload>): void {
  let [end, index, id, chain] = [HEADER_BYTES, 0, 0, 0];
  const copies: Uint8Array[] = [];

  function append({ id, payload }: Required<Change>): Uint8Array {
    const prefix = encodePrefix(id, payload, true, chain);
    sink.write(prefix);
    sink.write(payload.bytes);
    chain = wordAt(prefix, PREFIX_BYTES - 4);
    end += PREFIX_BYTES + payload.bytes.length;
    return prefix;
  }

  sink.write(new Uint8Array(HEADER_BYTES));
  for (const payload of payloads) {
    copies.push(
      concatBytes([append({ id: id++, payload }), payload.bytes.subarray(0, copiedLength(payload))]),
    );
    if (copies.length < ENTRIES_AN_INDEX) continue;
    const previous = index;
    index = end;
    append(indexOf(previous, copies.splice(0)));
  }
  sink.writeAt(0, encodeHeader({ settledEnd: end, index }));
}

/** The same file, in memory. */
export function logParts(payloads: Iterable<Payload>): Uint8Array[] {
  const parts: Uint8Array[] = [];
  writeLog({ write: (bytes) => parts.push(bytes), writeAt: (_, header) => (parts[0] = header) }, payloads);
  return parts;
}
