// The Ogg container (RFC 3533).
import { concatBytes } from '../../../core/arrays/bytes.js';
import type { ByteSource } from '../../../core/io/files.js';
import { formatCount } from '../../../core/text/text.js';
import { damaged, peek, tagAt, viewOf } from '../../decoder.js';
import { byteWindow } from '../byte-window.js';

export interface OggPage {
  /** The packets that end on this page. */
  readonly packets: Uint8Array[];
  /** The codec's position after them. */
  readonly granule: number;
  readonly isLast: boolean;
}

const HEADER_BYTES = 27;
const LARGEST_PAGE = HEADER_BYTES + 255 * 256;
const CHECKSUM_OFFSET = 22;
const [CONTINUED, FIRST, LAST] = [1, 2, 4];
/** Cover art in a comment is the largest real packet. */
const LARGEST_PACKET = 1 << 27;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 24;
  for (let bit = 0; bit < 8; bit++) crc = crc < 0 ? (crc << 1) ^ 0x04c11db7 : crc << 1;
  return crc;
});

/** The CRC-32 of a page, taking its own checksum field as zero. */
export function pageChecksum(page: Uint8Array): number {
  let crc = 0;
  for (let i = 0; i < page.length; i++) {
    const byte = i >= CHECKSUM_OFFSET && i < CHECKSUM_OFFSET + 4 ? 0 : page[i];
    crc = (crc << 8) ^ CRC_TABLE[(crc >>> 24) ^ byte];
  }
  return crc;
}

/** The size of the page that `head` begins. */
export function pageSize(head: Uint8Array): number {
  const lacing = head.subarray(HEADER_BYTES, HEADER_BYTES + head[26]);
  return lacing.reduce((sum, size) => sum + size, HEADER_BYTES + (head[26] ?? 0));
}

/** Whether a second stream begins straight after the first one does. */
export function isInterleaved(source: ByteSource): boolean {
  const second = peek(source, pageSize(peek(source, 0, HEADER_BYTES + 255)), 6);
  return tagAt(second, 0) === 'OggS' && second[5] === FIRST;
}

/** The pages of one stream, or of several end to end. Stops where the file does, even within a page. */
export function* oggPages(source: ByteSource): Generator<OggPage> {
  const window = byteWindow(source);
  let expected: { serial: number; sequence: number } | undefined;
  let unfinished: Uint8Array[] = [];

  for (let offset = 0; offset < source.size;) {
    const fault = (what: string): Error =>
      damaged(source, `The Ogg page at byte ${formatCount(offset)} ${what}.`);
    const head = window(offset, LARGEST_PAGE);
    const size = pageSize(head);
    if (tagAt(head, 0) !== 'OggS') {
      // Tags may follow a finished stream, but more pages after the tags are an error.
      if (
        head.length < 4 ||
        (!expected && !head.some((byte, at) => byte === 0x4f && tagAt(head, at) === 'OggS'))
      )
        return;
      throw fault('has a damaged header');
    }
    if (size > head.length) {
      if (expected) return;
      throw fault('is cut short');
    }
    const page = head.subarray(0, size);
    const view = viewOf(page);
    if (pageChecksum(page) !== view.getInt32(CHECKSUM_OFFSET, true)) throw fault('fails its checksum');
    const [flags, serial, sequence] = [page[5], view.getUint32(14, true), view.getUint32(18, true)];
    const follows = expected ? serial === expected.serial && sequence === expected.sequence : flags & FIRST;
    if (!follows || (unfinished.length > 0 && !(flags & CONTINUED))) throw fault('follows a lost page');
    expected = flags & LAST ? undefined : { serial, sequence: sequence + 1 };

    const packets: Uint8Array[] = [];
    let start = HEADER_BYTES + page[26];
    for (let segment = 0, end = start; segment < page[26]; segment++) {
      const length = page[HEADER_BYTES + segment];
      end += length;
      if (length === 255) continue;
      const last = page.subarray(start, end);
      packets.push(unfinished.length > 0 ? concatBytes([...unfinished, last]) : last);
      unfinished = [];
      start = end;
    }
    if (start < size) unfinished.push(page.subarray(start));
    if (unfinished.reduce((sum, part) => sum + part.length, 0) > LARGEST_PACKET)
      throw fault('holds too large a packet');
    offset += size;
    yield { packets, granule: Number(view.getBigInt64(6, true)), isLast: !!(flags & LAST) };
  }
}
