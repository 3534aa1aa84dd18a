import { rowRange, type Frames } from '../core/arrays/matrix.js';
import { newFrames } from './frame-memory.js';

/** A step that takes frames in blocks and returns those it can finish. `last` marks the final block. */
export type FrameStep = (block: Frames, last: boolean) => Frames;

/** The blocks one under another. There must be at least one, and a lone block is not copied. */
export function joinFrames(blocks: readonly Frames[]): Frames {
  const filled = blocks.filter((block) => block.rows > 0);
  if (filled.length <= 1) return filled[0] ?? blocks[0];
  const joined = newFrames(
    filled.reduce((rows, block) => rows + block.rows, 0),
    filled[0].cols,
  );
  let at = 0;
  for (const { data } of filled) {
    joined.data.set(data, at);
    at += data.length;
  }
  return joined;
}

/** The last `count` rows, or all if there are fewer. */
export function lastRows(frames: Frames, count: number): Frames {
  return rowRange(frames, Math.max(frames.rows - count, 0), frames.rows);
}

/** A copy of the rows whose mask is set. */
export function maskedRows({ rows, cols, data }: Frames, mask: Uint8Array): Frames {
  const kept = newFrames(countSet(mask), cols);
  for (let start = 0, at = 0; start < rows; start++) {
    if (!mask[start]) continue;
    let end = start;
    while (end < rows && mask[end]) end++;
    kept.data.set(data.subarray(start * cols, end * cols), at);
    at += (end - start) * cols;
    start = end;
  }
  return kept;
}

export function countSet(mask: Uint8Array): number {
  let count = 0;
  for (let i = 0; i < mask.length; i++) if (mask[i]) count++;
  return count;
}
