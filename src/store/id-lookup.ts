import { SonorantError } from '../core/errors.js';
import { textAt, type TextColumn } from '../core/table.js';
import { encodeUtf8 } from '../core/text.js';

/** FNV-1a with a final mix, from 0 to 2^32. Shard boundaries depend on it. */
export function hashBytes(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let i = start; i < end; i++) hash = Math.imul(hash ^ bytes[i], 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/**
 * Finds an id's row, or -1, with a hash table over the column's bytes: about 10 bytes an item and no strings.
 * Refuses an id that appears twice, naming `where`.
 */
export function idLookup(ids: TextColumn, where: string): (id: string) => number {
  const { bytes, offsets } = ids;
  const count = offsets.length - 1;
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * count + 1))).fill(-1);

  /** The slot that holds this text, or else the empty one where it belongs. */
  function slotOf(text: Uint8Array, start: number, end: number): number {
    for (let slot = hashBytes(text, start, end); ; slot++) {
      slot &= slots.length - 1;
      const row = slots[slot];
      if (row < 0) return slot;
      if (offsets[row + 1] - offsets[row] !== end - start) continue;
      let same = 0;
      while (start + same < end && text[start + same] === bytes[offsets[row] + same]) same++;
      if (start + same === end) return slot;
    }
  }

  for (let row = 0; row < count; row++) {
    if (offsets[row] > offsets[row + 1] || offsets[row + 1] > bytes.length) {
      throw new SonorantError('bad-file', {
        where,
        problem: 'The ids are damaged.',
        remedy: 'Make it again.',
      });
    }
    const slot = slotOf(bytes, offsets[row], offsets[row + 1]);
    if (slots[slot] >= 0) {
      throw new SonorantError('bad-data', {
        where,
        problem: `Items ${slots[slot] + 1} and ${row + 1} both have the id "${textAt(ids, row)}".`,
        remedy: 'Give each item an id of its own.',
      });
    }
    slots[slot] = row;
  }
  return (id) => {
    const text = encodeUtf8(id);
    return slots[slotOf(text, 0, text.length)];
  };
}
