// The tags that players put before and after the audio of any format.
import { tagAt } from '../decoder.js';

export const ID3_HEADER_BYTES = 10;

/** The size of the ID3v2 tag that `head` begins, or 0. */
export function id3Size(head: Uint8Array): number {
  if (head.length < ID3_HEADER_BYTES || tagAt(head, 0, 3) !== 'ID3') return 0;
  const body = head.subarray(6, 10).reduce((size, byte) => size * 128 + (byte & 127), 0);
  const hasFooter = (head[5] & 16) !== 0;
  return body + ID3_HEADER_BYTES * (hasFooter ? 2 : 1);
}

export function startsTag(head: Uint8Array): boolean {
  return /^(ID3|TAG|APETAGEX|LYRICSBE)/.test(tagAt(head, 0, 8));
}
