/** A sequence of random draws that depends only on its key. */
export interface Random {
  /** In [low, high), by default [0, 1). */
  uniform(low?: number, high?: number): number;
  /** In [0, count), for counts up to 2^53. */
  integer(count: number): number;
  /** Standard normal. */
  normal(): number;
}

const TWO_TO_32 = 2 ** 32;
const doubleBits = new DataView(new ArrayBuffer(8));

// MurmurHash3's finaliser: a bijection in which each input bit reaches every output bit.
function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

/**
 * The source of every random draw: a hash of (seed, operation, ...keys), with keys such as epoch and index,
 * seeds an sfc32 generator. No state is shared, so the order of work and the thread count change nothing.
 */
export function keyedRandom(seed: number, operation: string, ...keys: (number | string)[]): Random {
  let a = 0x243f6a88;
  let b = 0x13198a2e;
  let c = 0x299f31d0;
  let counter = 1;

  function absorb(word: number): void {
    a = scramble(a ^ word) + c;
    b = scramble(b + a);
    c = scramble(c ^ b);
  }
  for (const key of [seed, operation, ...keys]) {
    if (typeof key === 'string') {
      absorb(~key.length);
      for (let i = 0; i < key.length; i++) absorb(key.charCodeAt(i));
    } else {
      doubleBits.setFloat64(0, key + 0); // + 0 turns -0 into 0
      absorb(doubleBits.getInt32(0));
      absorb(doubleBits.getInt32(4));
    }
  }

  function next(): number {
    const word = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + word) | 0;
    return word >>> 0;
  }
  for (let i = 0; i < 6; i++) next();

  const fraction = (): number => ((next() >>> 11) * TWO_TO_32 + next()) / 2 ** 53;
  return {
    uniform: (low = 0, high = 1) => low + (high - low) * fraction(),
    integer: (count) => Math.floor(fraction() * count),
    normal: () => Math.sqrt(-2 * Math.log(1 - fraction())) * Math.cos(2 * Math.PI * fraction()),
  };
}

/** 0 to count - 1, in order. */
export function indexRange(count: number): Uint32Array {
  const indices = new Uint32Array(count);
  for (let i = 0; i < count; i++) indices[i] = i;
  return indices;
}

/** Fisher-Yates, in place. */
export function shuffleInPlace<Items extends { length: number; [index: number]: unknown }>(
  items: Items,
  random: Random,
): Items {
  for (let i = items.length - 1; i > 0; i--) {
    const j = random.integer(i + 1);
    const item = items[i];
    items[i] = items[j];
    items[j] = item;
  }
  return items;
}

export function permutation(count: number, random: Random): Uint32Array {
  return shuffleInPlace(indexRange(count), random);
}

/** `size` different numbers below `count`, in random order, in time and memory that follow `size`. */
export function sampleDistinct(count: number, size: number, random: Random): number[] {
  const moved = new Map<number, number>();
  return Array.from({ length: Math.min(size, count) }, (_, i) => {
    const j = i + random.integer(count - i);
    const drawn = moved.get(j) ?? j;
    moved.set(j, moved.get(i) ?? i);
    return drawn;
  });
}
