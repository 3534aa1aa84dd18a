// Containers that a recorder writes as it goes, and that state no length. One that stops within its last part was
// still being written.
import type { ByteSource } from '../../../core/io/files.js';
import { peek, tagAt, viewOf } from '../../decoder.js';
import { byteWindow } from '../byte-window.js';

const EBML = '\x1a\x45\xdf\xa3';
const SEGMENT = '\x18\x53\x80\x67';
const LONGEST_ELEMENT_HEADER = 12;

/** The bytes of an EBML number, which its first byte's leading zeros give (RFC 8794, section 4). */
const widthOf = (first = 0xff): number => Math.clz32(first) - 23;

/** A browser leaves the size of the segment and of each cluster unknown. Their elements follow directly. */
function isUnfinishedMatroska(source: ByteSource): boolean {
  const window = byteWindow(source);
  for (let at = 0; at < source.size;) {
    const head = window(at, LONGEST_ELEMENT_HEADER);
    const idWidth = widthOf(head[0]);
    const sizeWidth = widthOf(head[idWidth]);
    if (idWidth > 4 || sizeWidth > 8) return false;
    const digits = Array.from(head.subarray(idWidth, idWidth + sizeWidth));
    const valueBits = 0xff >> sizeWidth;
    const isUnknown = digits.every((byte, i) => (i === 0 ? (byte & valueBits) === valueBits : byte === 0xff));
    if (tagAt(head, 0) === SEGMENT && !isUnknown) return false;
    const size = digits.reduce((sum, byte, i) => sum * 256 + (i === 0 ? byte & valueBits : byte), 0);
    at += idWidth + sizeWidth + (isUnknown ? 0 : size);
    if (at > source.size) return true;
  }
  return false;
}

/** Safari records MP4 as a series of fragments, each a `moof` box and its `mdat`. */
function isUnfinishedMp4(source: ByteSource): boolean {
  const window = byteWindow(source);
  let isFragmented = false;
  for (let at = 0; at < source.size;) {
    const head = window(at, 16);
    if (head.length < 16) return isFragmented;
    const short = viewOf(head).getUint32(0);
    const size = short === 1 ? Number(viewOf(head).getBigUint64(8)) : short;
    if (size < 8) return false;
    isFragmented ||= tagAt(head, 4) === 'moof';
    at += size;
    if (at > source.size) return isFragmented;
  }
  return false;
}

export function isUnfinishedRecording(source: ByteSource): boolean {
  const head = peek(source, 0, 8);
  if (tagAt(head, 0) === EBML) return isUnfinishedMatroska(source);
  return tagAt(head, 4) === 'ftyp' && isUnfinishedMp4(source);
}

/** A CAF file that is written to a pipe gives -1 as the size of its audio. */
export function isStreamedCaf(source: ByteSource): boolean {
  const head = peek(source, 0, 1 << 13);
  return tagAt(head, 0) === 'caff' && /data\xff{8}/.test(tagAt(head, 0, head.length));
}
