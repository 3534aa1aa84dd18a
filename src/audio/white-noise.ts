import type { Random } from '../core/random.js';

/**
 * Nearly normal noise of unit variance: the four bytes of a hashed counter, summed. It takes one draw from
 * `random`, and is many times faster than a draw for each sample.
 */
export function whiteNoise(length: number, random: Random): Float32Array {
  const noise = new Float32Array(length);
  const scale = 1 / Math.sqrt((4 * (256 ** 2 - 1)) / 12);
  let counter = random.integer(2 ** 32) | 0;
  for (let i = 0; i < length; i++) {
    counter = (counter + 0x9e3779b9) | 0;
    let word = Math.imul(counter ^ (counter >>> 16), 0x21f0aaad);
    word = Math.imul(word ^ (word >>> 15), 0x735a2d97);
    word ^= word >>> 15;
    const pairs = (word & 0x00ff00ff) + ((word >>> 8) & 0x00ff00ff);
    noise[i] = ((pairs & 0xffff) + (pairs >>> 16) - 510) * scale;
  }
  return noise;
}
