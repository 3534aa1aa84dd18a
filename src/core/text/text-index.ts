// Look-ups in a text column that make no strings, so that ten million distinct texts stay off the heap.
import { encodeUtf8 } from './text.js';

export interface TextIndex {
  /** For each row, the first row that holds the same text. */
  readonly firstRows: Uint32Array;
  /** The first row that holds this text, or -1. */
  rowOf(text: string): number;
}

/** An open-addressed hash table of row numbers. */
export function indexTexts({ bytes, offsets }: { bytes: Uint8Array; offsets: Uint32Array }): TextIndex {
  const length = offsets.length - 1;
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * length + 2))).fill(-1);
  const mask = slots.length - 1;

  function slotOf(text: Uint8Array, start: number, end: number): number {
    let hash = 0x811c9dc5; // FNV-1a
    for (let i = start; i < end; i++) hash = Math.imul(hash ^ text[i], 0x01000193);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const row = slots[slot];
      if (row < 0) return slot;
      if (offsets[row + 1] - offsets[row] !== end - start) continue;
      const shift = offsets[row] - start;
      let i = start;
      while (i < end && text[i] === bytes[i + shift]) i++;
      if (i === end) return slot;
    }
  }

  const firstRows = new Uint32Array(length);
  for (let row = 0; row < length; row++) {
    const slot = slotOf(bytes, offsets[row], offsets[row + 1]);
    if (slots[slot] < 0) slots[slot] = row;
    firstRows[row] = slots[slot];
  }
  return {
    firstRows,
    rowOf(text) {
      const encoded = encodeUtf8(text);
      return slots[slotOf(encoded, 0, encoded.length)];
    },
  };
}
