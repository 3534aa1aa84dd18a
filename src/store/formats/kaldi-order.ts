import type { TextColumn } from '../../core/text/table.js';

/** Compares rows as `LC_ALL=C sort` does, which is the order of Kaldi's tables. */
export function byteOrder({ bytes, offsets }: TextColumn): (a: number, b: number) => number {
  return (a, b) => {
    let [i, j] = [offsets[a], offsets[b]];
    for (; i < offsets[a + 1] && j < offsets[b + 1]; i++, j++)
      if (bytes[i] !== bytes[j]) return bytes[i] - bytes[j];
    return offsets[a + 1] - i - (offsets[b + 1] - j);
  };
}
