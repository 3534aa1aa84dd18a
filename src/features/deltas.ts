import { pickRows, zeroFrames, type Frames } from '../core/arrays/matrix.js';
import { callKernel } from '../numeric/kernels.js';
import { joinFrames, lastRows, type FrameStep } from './frame-blocks.js';
import { newFrames } from './frame-memory.js';
import { BLOCK_FRAMES } from './spectra/spectra.js';

/** A row of taps for each order from 0: the regression filter j / Σj², convolved with the row before. */
function deltaTaps(order: number, width: number): Float32Array {
  const size = 2 * order * width + 1;
  const sumOfSquares = (width * (width + 1) * (2 * width + 1)) / 3;
  const taps = new Float64Array((order + 1) * size);
  taps[order * width] = 1;
  for (let at = 0; at < order * size; at++) {
    if (taps[at] === 0) continue;
    for (let j = -width; j <= width; j++) taps[at + size + j] += (taps[at] * j) / sumOfSquares;
  }
  return new Float32Array(taps);
}

/** Appends deltas up to `order`, repeating the first and last frames beyond the ends as Kaldi does. */
export function deltaStep(order: number, width: number): FrameStep {
  const taps = deltaTaps(order, width);
  const reach = order * width;
  const repeated = (frames: Frames, row: number): Frames =>
    pickRows(frames, new Array<number>(reach).fill(row));
  let held: Frames | undefined;

  return (block, last) => {
    const { cols } = block;
    if (block.rows > 0) held ??= repeated(block, 0);
    if (!held) return zeroFrames(0, cols * (order + 1));
    const newest = block.rows > 0 ? block : held;
    const input = joinFrames(last ? [held, block, repeated(newest, newest.rows - 1)] : [held, block]);
    const output = newFrames(Math.max(input.rows - 2 * reach, 0), cols * (order + 1));
    for (let row = 0; row < output.rows; row += BLOCK_FRAMES) {
      const rows = Math.min(BLOCK_FRAMES, output.rows - row);
      const arrays = [taps, input.data.subarray(row * cols), output.data.subarray(row * output.cols)];
      callKernel('delta_rows', rows, cols, order + 1, 2 * reach + 1, ...arrays);
    }
    held = lastRows(input, 2 * reach);
    return output;
  };
}
