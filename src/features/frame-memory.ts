// Each step from samples to features makes a new array, and most are dead a moment later. See `reusable` for the cost.
import { zeroFrames, type Frames } from '../core/arrays/matrix.js';
import { reusable } from '../core/arrays/reusable.js';

/** About a minute of speech. Frames past this are ordinary arrays. */
const PASSING_VALUES = 1 << 21;
const LINE_VALUES = 16;

const takeMemory = reusable(Float32Array);
let free: { readonly memory: Float32Array; used: number } | undefined;

/** Frames for a caller that writes every value. */
export function newFrames(rows: number, cols: number): Frames {
  const length = rows * cols;
  if (!free || free.used + length > PASSING_VALUES) return zeroFrames(rows, cols);
  const data = free.memory.subarray(free.used, free.used + length);
  free.used += LINE_VALUES * Math.ceil(length / LINE_VALUES);
  return { rows, cols, data };
}

/** Runs `job`, which must be synchronous and keep none of its `newFrames`: the next job overwrites them. */
export function withPassingFrames<Result>(job: () => Result): Result {
  if (free) return job();
  free = { memory: takeMemory(PASSING_VALUES), used: 0 };
  try {
    return job();
  } finally {
    free = undefined;
  }
}
