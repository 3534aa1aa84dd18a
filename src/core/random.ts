/** A sequence of random draws that depends only on its key. */
export interface Random {
  /** In [low, high), by default [0, 1). */
  uniform(low?: number, high?: number): number;
  /** In [0, count), for counts up to 2^53. */
  integer(count: number): number;
  /** Standard normal. */
  normal(): number;
}

type Key = number | string;

/** Of sfc32. */
type State = Record<'a' | 'b' | 'c' | 'counter', number>;

const oneDraw = new Float64Array(1);
const doubleBits = new DataView(new ArrayBuffer(8));

// MurmurHash3's finaliser: a bijection in which each input bit reaches every output bit.
function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

/** Each fraction in [0, 1) takes 21 bits of one word and all of the next. */
function drawFractions(state: State, target: Float64Array): Float64Array {
  let { a, b, c, counter } = state;
  for (let i = 0, high = 0; i < 2 * target.length; i++) {
    const word = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + word) | 0;
    if (i & 1) target[i >>> 1] = (high * 2 ** 32 + (word >>> 0)) * 2 ** -53;
    else high = word >>> 11;
  }
  state.a = a;
  state.b = b;
  state.c = c;
  state.counter = counter;
  return target;
}

function stateOf(keys: readonly Key[]): State {
  let a = 0x243f6a88;
  let b = 0x13198a2e;
  let c = 0x299f31d0;

  function absorb(word: number): void {
    a = (scramble(a ^ word) + c) | 0;
    b = scramble(b + a);
    c = scramble(c ^ b);
  }
  for (const key of keys) {
    if (typeof key === 'string') {
      absorb(~key.length);
      for (let i = 0; i < key.length; i++) absorb(key.charCodeAt(i));
    } else {
      doubleBits.setFloat64(0, key + 0); // + 0 turns -0 into 0
      absorb(doubleBits.getInt32(0));
      absorb(doubleBits.getInt32(4));
    }
  }
  const state = { a, b, c, counter: 1 };
  for (let i = 0; i < 3; i++) drawFractions(state, oneDraw);
  return state;
}

/**
 * The source of every random draw: a hash of (seed, operation, ...keys), with keys such as epoch and index,
 * seeds an sfc32 generator. No state is shared, so the order of work and the thread count change nothing.
 */
export function keyedRandom(seed: number, operation: string, ...keys: (number | string)[]): Random {
  const state = stateOf([seed, operation, ...keys]);
  const fraction = (): number => drawFractions(state, oneDraw)[0];
  return {
    uniform: (low = 0, high = 1) => low + (high - low) * drawFractions(state, oneDraw)[0],
    integer: (count) => Math.floor(drawFractions(state, oneDraw)[0] * count),
    normal: () => Math.sqrt(-2 * Math.log(1 - fraction())) * Math.cos(2 * Math.PI * fraction()),
  };
}

/** The first draws that `uniform()` of this `keyedRandom` would give, many times faster. */
export function fillUniform(target: Float64Array, ...keys: Parameters<typeof keyedRandom>): void {
  drawFractions(stateOf(keys), target);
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

const DENSE_SHARE = 16;

/** `size` different numbers below `count`, in random order, in time and memory that follow `size`. */
export function sampleDistinct(count: number, size: number, random: Random): number[] {
  // Where few are drawn, only the numbers that have moved are kept.
  const all = count <= DENSE_SHARE * size ? indexRange(count) : undefined;
  const moved = new Map<number, number>();
  const drawn: number[] = [];
  for (let i = 0; i < Math.min(size, count); i++) {
    const j = i + random.integer(count - i);
    drawn.push(all ? all[j] : (moved.get(j) ?? j));
    if (all) all[j] = all[i];
    else moved.set(j, moved.get(i) ?? i);
  }
  return drawn;
}
