// What stands before each entry of a log. It is never erased, and says nothing of the person.
import { crc32, type Payload } from './entry.js';

export const PREFIX_BYTES = 28;

/** The id of an entry that is an index, and no speaker. */
export const INDEX_ID = -1;
export const ENTRIES_AN_INDEX = 256;
/** Longer rows are worth a read of their own. */
const MOST_COPIED_ROW_BYTES = 4096;

/** Seven 32-bit integers, in this order. */
export interface Prefix {
  /** Of the payload. 0 for a removal. */
  readonly length: number;
  /** An entry supersedes the earlier one with its id. Speakers are listed in the order of their ids. */
  readonly id: number;
  /** Whether it ends a change. A change counts only once it is whole. */
  readonly isLast: boolean;
  readonly labelLength: number;
  readonly rowsLength: number;
  readonly labelChecksum: number;
  /** Of the fields above, continued from the previous entry's, so it identifies the whole log up to here. */
  readonly chain: number;
}

/** How much of a payload an index copies: the label, and short rows. */
export const copiedLength = ({ labelLength, rowsLength }: Omit<Payload, 'bytes'>): number =>
  labelLength + (rowsLength <= MOST_COPIED_ROW_BYTES ? rowsLength : 0);

export const wordAt = (bytes: Uint8Array, at: number): number =>
  bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);

const NO_PAYLOAD: Payload = { labelLength: 0, rowsLength: 0, bytes: new Uint8Array() };

/** `previous` is the last prefix's chain. */
export function encodePrefix(
  id: number,
  payload: Payload | undefined,
  isLast: boolean,
  previous: number,
): Uint8Array {
  const { labelLength, rowsLength, bytes } = payload ?? NO_PAYLOAD;
  const labelChecksum = crc32(bytes.subarray(0, labelLength));
  const fields = Int32Array.of(bytes.length, id, Number(isLast), labelLength, rowsLength, labelChecksum, 0);
  const prefix = new Uint8Array(fields.buffer);
  fields[6] = crc32(prefix.subarray(0, PREFIX_BYTES - 4), previous);
  return prefix;
}

/** Undefined unless the bytes from `at` continue the log. */
export function decodePrefix(bytes: Uint8Array, at: number, previous: number): Prefix | undefined {
  if (at + PREFIX_BYTES > bytes.length) return undefined;
  const chain = wordAt(bytes, at + 24);
  if (crc32(bytes.subarray(at, at + 24), previous) !== chain) return undefined;
  return {
    length: wordAt(bytes, at) >>> 0,
    id: wordAt(bytes, at + 4),
    isLast: wordAt(bytes, at + 8) === 1,
    labelLength: wordAt(bytes, at + 12) >>> 0,
    rowsLength: wordAt(bytes, at + 16) >>> 0,
    labelChecksum: wordAt(bytes, at + 20),
    chain,
  };
}
