// The Ogg container (RFC 3533).
import { concatBytes } from '../../../core/arrays/bytes.js';
import type { ByteSource } from '../../../core/io/files.js';
import { damaged, peek, tagAt, viewOf } from '../../decoder.js';
import { byteWindow, type ByteWindow } from '../byte-window.js';

export interface OggPage {
  /** The packets that end on this page. */
  readonly packets: Uint8Array[];
  /** The codec's position after them. */
  readonly granule: number;
  readonly serial: number;
  readonly sequence: number;
  /** Its flags, which writers often get wrong. */
  readonly isFirst: boolean;
  readonly isLast: boolean;
  /** Whether its first packet began on an earlier page, and whether its last goes on. */
  readonly beginsMidPacket: boolean;
  readonly endsMidPacket: boolean;
  /** Whether a page follows at once that does not begin another stream. */
  readonly hasNext: boolean;
  /** In bytes. */
  readonly offset: number;
  readonly end: number;
}

const HEADER_BYTES = 27;
const LARGEST_PAGE = HEADER_BYTES + 255 * 256;
const CHECKSUM_OFFSET = 22;
const [CONTINUED, FIRST, LAST] = [1, 2, 4];
/** Cover art in a comment is the largest real packet. */
const LARGEST_PACKET = 1 << 27;
const MOST_FALSE_STARTS = 1000;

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
  const first = peek(source, 0, HEADER_BYTES + 255);
  const second = peek(source, pageSize(first), HEADER_BYTES);
  return tagAt(second, 0) === 'OggS' && second[5] === FIRST && tagAt(second, 14) !== tagAt(first, 14);
}

/** The offset of the next bytes that look like the start of a page, or -1. */
export function findPageStart(window: ByteWindow, from: number): number {
  for (let start = from; ; start += LARGEST_PAGE) {
    const bytes = window(start, LARGEST_PAGE + 3);
    for (let at = bytes.indexOf(0x4f); at >= 0; at = bytes.indexOf(0x4f, at + 1))
      if (tagAt(bytes, at) === 'OggS') return start + at;
    if (bytes.length <= LARGEST_PAGE) return -1;
  }
}

/** The next whole page whose checksum holds. */
function findPage(window: ByteWindow, from: number): { offset: number; page: Uint8Array } | undefined {
  for (
    let offset = findPageStart(window, from), tries = 0;
    offset >= 0 && tries < MOST_FALSE_STARTS;
    tries++
  ) {
    const head = window(offset, LARGEST_PAGE);
    const page = head.subarray(0, pageSize(head));
    if (page.length === pageSize(head) && pageChecksum(page) === viewOf(page).getInt32(CHECKSUM_OFFSET, true))
      return { offset, page };
    offset = findPageStart(window, offset + 1);
  }
  return undefined;
}

/** The sound pages from a byte on, passing over whatever lies between them. */
export function* oggPages(source: ByteSource, from = 0): Generator<OggPage> {
  const window = byteWindow(source);
  let unfinished: Uint8Array[] = [];
  for (
    let found = findPage(window, from);
    found;
    found = findPage(window, found.offset + found.page.length)
  ) {
    const { offset, page } = found;
    const [view, flags] = [viewOf(page), page[5]];
    if (flags & FIRST && !(flags & CONTINUED)) unfinished = [];
    const beginsMidPacket = unfinished.length > 0 || !!(flags & CONTINUED);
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
    if (start < page.length) unfinished.push(page.subarray(start));
    if (unfinished.reduce((sum, part) => sum + part.length, 0) > LARGEST_PACKET)
      throw damaged(source, 'The Ogg file holds too large a packet.');
    const next = window(offset + page.length, 6);
    yield {
      packets,
      granule: Number(view.getBigInt64(6, true)),
      serial: view.getUint32(14, true),
      sequence: view.getUint32(18, true),
      isFirst: !!(flags & FIRST),
      isLast: !!(flags & LAST),
      beginsMidPacket,
      endsMidPacket: unfinished.length > 0,
      hasNext: tagAt(next, 0) === 'OggS' && !(next[5] & FIRST),
      offset,
      end: offset + page.length,
    };
  }
}
