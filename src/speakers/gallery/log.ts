// Version 3 of a speakers file: a safetensors file whose one tensor is a log of entries. See docs/formats.md.
import { SonorantError } from '../../core/errors.js';
import type { ByteSink, ByteSource } from '../../core/io/files.js';
import { decodeUtf8, encodeUtf8 } from '../../core/text/text.js';
import type { RecordFormat } from '../../store/records/record-file.js';
import { crc32, type Payload } from './entry.js';

export const SPEAKERS_FORMAT: RecordFormat = {
  name: 'sonorant-speakers',
  version: 3,
  noun: 'a speakers file',
};

/** The header is rewritten in place, so it has one size, within a disk sector. */
export const HEADER_BYTES = 160;
export const PREFIX_BYTES = 24;

const OPENING = `{"__metadata__":{"format":"${SPEAKERS_FORMAT.name}","version":"${SPEAKERS_FORMAT.version}"},"log":{"dtype":"U8","shape":[`;

/** The header of a file whose first `end` bytes are settled: synced, and with all that they supersede erased. */
export function encodeHeader(end: number): Uint8Array {
  const length = end - HEADER_BYTES;
  const header = new Uint8Array(HEADER_BYTES);
  header[0] = HEADER_BYTES - 8;
  header.set(encodeUtf8(`${OPENING}${length}],"data_offsets":[0,${length}]}}`.padEnd(header[0])), 8);
  return header;
}

/** That `end`, or undefined for any other kind of file. */
export function settledEndOf(source: ByteSource): number | undefined {
  if (source.size < HEADER_BYTES) return undefined;
  const text = decodeUtf8(source.read(8, HEADER_BYTES - 8));
  if (!text.startsWith(OPENING)) return undefined;
  const [, length] = /^(\d+)\],"data_offsets":\[0,\1\]\}\} *$/.exec(text.slice(OPENING.length)) ?? [];
  if (length === undefined) throw damaged(source);
  return HEADER_BYTES + Number(length);
}

export function damaged({ name }: Pick<ByteSource, 'name'>, what = 'The contents do'): SonorantError {
  return new SonorantError('bad-file', {
    where: name,
    problem: `${what} not match their checksum.`,
    remedy: 'The file is damaged: replace it.',
  });
}

/** What stands before each entry. It is never erased, and says nothing of the person. */
export interface Prefix {
  /** Of the payload. 0 for a removal. */
  readonly length: number;
  /** An entry supersedes the earlier one with its id. Speakers are listed in the order of their ids. */
  readonly id: number;
  /** Whether it ends a change. A change counts only once it is whole. */
  readonly isLast: boolean;
  readonly labelLength: number;
  readonly labelChecksum: number;
  /** Of the fields above, continued from the previous entry's, so it identifies the whole log up to here. */
  readonly chain: number;
}

export interface Change {
  readonly id: number;
  /** Absent for a removal. */
  readonly payload?: Payload;
}

const NO_PAYLOAD: Payload = { labelLength: 0, bytes: new Uint8Array() };

/** The bytes that follow a log whose last prefix has `chain`, and the next chain. */
export function encodeChange(
  { id, payload: { labelLength, bytes } = NO_PAYLOAD }: Change,
  isLast: boolean,
  chain: number,
): { parts: Uint8Array[]; chain: number } {
  const labelChecksum = crc32(bytes.subarray(0, labelLength));
  const fields = Uint32Array.of(bytes.length, id, Number(isLast), labelLength, labelChecksum, 0);
  const prefix = new Uint8Array(fields.buffer);
  fields[5] = crc32(prefix.subarray(0, PREFIX_BYTES - 4), chain);
  return { parts: [prefix, bytes], chain: fields[5] };
}

export const wordAt = (bytes: Uint8Array, at: number): number =>
  (bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)) >>> 0;

/** Undefined unless these bytes continue the log. */
export function decodePrefix(bytes: Uint8Array, previous: number): Prefix | undefined {
  const chain = wordAt(bytes, 20);
  if (bytes.length < PREFIX_BYTES || crc32(bytes.subarray(0, PREFIX_BYTES - 4), previous) !== chain)
    return undefined;
  return {
    length: wordAt(bytes, 0),
    id: wordAt(bytes, 4),
    isLast: wordAt(bytes, 8) === 1,
    labelLength: wordAt(bytes, 12),
    labelChecksum: wordAt(bytes, 16),
    chain,
  };
}

/** Writes a whole file, an entry at a time. */
export function writeLog(sink: Pick<ByteSink, 'write' | 'writeAt'>, payloads: Iterable<Payload>): void {
  let [end, id, chain] = [HEADER_BYTES, 0, 0];
  sink.write(new Uint8Array(HEADER_BYTES));
  for (const payload of payloads) {
    const encoded = encodeChange({ id: id++, payload }, true, chain);
    for (const part of encoded.parts) sink.write(part);
    chain = encoded.chain;
    end += PREFIX_BYTES + payload.bytes.length;
  }
  sink.writeAt(0, encodeHeader(end));
}

/** The same file, in memory. */
export function logParts(payloads: Iterable<Payload>): Uint8Array[] {
  const parts: Uint8Array[] = [];
  writeLog({ write: (bytes) => parts.push(bytes), writeAt: (_, header) => (parts[0] = header) }, payloads);
  return parts;
}
