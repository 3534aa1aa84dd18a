// V8 runs a full collection for each 64 MB of new arrays, and the system zeroes each new page. For a step that
// repeats, the two cost more than its arithmetic.
import { withHugePages } from './huge-pages.js';
import type { Matrix } from './matrix.js';
import type { NumberArray } from './tensor.js';

/**
 * Working memory for one place in the code, on this thread. An array holds old values, and the next call
 * overwrites it, so use it up before any `await`. Between uses the collector may free it.
 */
export function reusable<Data extends NumberArray>(
  Type: new (length: number) => Data,
): (length: number) => Data {
  let kept: WeakRef<Data> | undefined;
  return (length) => {
    let array = kept?.deref();
    // Allocate extra, since block sizes vary a little and untouched pages use no memory.
    if (!array || array.length < length)
      kept = new WeakRef((array = withHugePages(new Type(length + (length >>> 3)))));
    return array.subarray(0, length) as Data;
  };
}

/** The same for float64 matrices. */
export function reusableMatrix(): (rows: number, cols: number) => Matrix {
  const take = reusable(Float64Array);
  return (rows, cols) => ({ rows, cols, data: take(rows * cols) });
}
