import { rowRange, zeroFrames, type Frames, type Matrix } from '../core/arrays/matrix.js';
import { addColumns } from '../numeric/samples.js';
import { joinFrames, lastRows, type FrameStep } from './frame-blocks.js';

/** Columns that vary less than this, as digital silence does, are not scaled up further. It is Kaldi's. */
const VARIANCE_FLOOR = 1e-10;

/** Sums over frames, for each column. float64 holds the squares of float32 values exactly. */
export interface Moments {
  count: number;
  readonly sums: Float64Array;
  readonly squares: Float64Array;
}

export function zeroMoments(cols: number): Moments {
  return { count: 0, sums: new Float64Array(cols), squares: new Float64Array(cols) };
}

function addRow(moments: Moments, { cols, data }: Frames, row: number, sign: number): void {
  const { sums, squares } = moments;
  moments.count += sign;
  for (let c = 0; c < cols; c++) {
    const value = data[row * cols + c];
    sums[c] += sign * value;
    squares[c] += sign * value * value;
  }
}

/** Adds the frames, or those whose mask is set. */
export function addFrames(moments: Moments, frames: Frames, mask?: Uint8Array): void {
  for (let start = 0, end = 0; start < frames.rows; start = ++end) {
    while (end < frames.rows && (!mask || mask[end])) end++;
    if (end > start) addColumns(rowRange(frames, start, end), 0, moments.sums, moments.squares);
    moments.count += end - start;
  }
}

export function addMoments(moments: Moments, other: Moments): void {
  moments.count += other.count;
  other.sums.forEach((sum, c) => {
    moments.sums[c] += sum;
    moments.squares[c] += other.squares[c];
  });
}

/** The count, the sums and the squares, side by side. */
export function momentsToRow({ count, sums, squares }: Moments): Matrix {
  return { rows: 1, cols: 1 + 2 * sums.length, data: Float64Array.from([count, ...sums, ...squares]) };
}

export function momentsFromRow(row: ArrayLike<number>): Moments {
  const values = Float64Array.from(row);
  const middle = (values.length + 1) / 2;
  return { count: values[0], sums: values.subarray(1, middle), squares: values.subarray(middle) };
}

/**
 * Subtracts the mean from whole rows of values, in place, and with `variance` divides by the deviation. Columns
 * after the first `statics` become the deltas of those: a delta is linear, and a constant has none.
 */
export function normaliseRows(
  data: Float32Array,
  { count, sums, squares }: Moments,
  variance: boolean,
  statics = sums.length,
): void {
  if (count === 0) return;
  for (let c = 0; c < sums.length; c++) {
    const mean = sums[c % statics] / count;
    const spread = Math.max(squares[c % statics] / count - mean * mean, VARIANCE_FLOOR);
    const scale = variance ? 1 / Math.sqrt(spread) : 1;
    const shift = c < statics ? mean : 0;
    for (let i = c; i < data.length; i += sums.length) data[i] = (data[i] - shift) * scale;
  }
}

/**
 * Normalises each frame by the `size` frames around it. Near the ends the window slides inwards and keeps its
 * size, as in Kaldi's `apply-cmvn-sliding --center=true`.
 */
export function slidingStep(cols: number, size: number, variance: boolean): FrameStep {
  const moments = zeroMoments(cols);
  let held = zeroFrames(0, cols);
  let received = 0;
  let next = 0;
  let windowEnd = 0;

  return (block, last) => {
    const input = joinFrames([held, block]);
    received += block.rows;
    const first = received - input.rows;
    const ready = last ? received : received < size ? 0 : received - size + (size >> 1) + 1;
    const output = zeroFrames(ready - next, cols);
    output.data.set(input.data.subarray((next - first) * cols, (ready - first) * cols));
    for (let at = 0; next < ready; next++, at += cols) {
      const end = Math.min(Math.max(next - (size >> 1), 0) + size, received);
      for (; windowEnd < end; windowEnd++) {
        addRow(moments, input, windowEnd - first, 1);
        if (windowEnd >= size) addRow(moments, input, windowEnd - size - first, -1);
      }
      normaliseRows(output.data.subarray(at, at + cols), moments, variance);
    }
    held = lastRows(input, size);
    return output;
  };
}
