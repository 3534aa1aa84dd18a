import type { Random } from '../../core/random.js';

const ROUNDS = 8;
/** Fewer bits than this would mix short lists unevenly. */
const LEAST_HALF_BITS = 4;

/**
 * A permutation of 0 to count - 1 that takes no memory and can start anywhere, so that a billion frames
 * shuffle and resume as fast as ten. It is a Feistel network on the next power of four, applied again until
 * the result is in range (cycle walking).
 */
export function shuffledOrder(count: number, random: Random): (position: number) => number {
  let halfBits = LEAST_HALF_BITS;
  while (4 ** halfBits < count) halfBits++;
  const half = 2 ** halfBits;
  const keys = Int32Array.from({ length: ROUNDS }, () => random.integer(2 ** 32));
  return (position) => {
    do {
      let left = Math.floor(position / half);
      let right = position - left * half;
      for (let round = 0; round < ROUNDS; round++) {
        let mixed = Math.imul(right ^ keys[round], 0x9e3779b1);
        mixed = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
        const next = (left + (mixed >>> (32 - halfBits))) & (half - 1);
        left = right;
        right = next;
      }
      position = left * half + right;
    } while (position >= count);
    return position;
  };
}
