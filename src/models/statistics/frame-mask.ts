import {
  checkFinite,
  checkShape,
  pickRows,
  rowRange,
  toFrames,
  type FloatArray,
  type Frames,
  type Matrix,
} from '../../core/arrays/matrix.js';
import { SonorantError } from '../../core/errors.js';
import { counted } from '../../core/text/text.js';
import { firstNonFinite } from '../../numeric/samples.js';
import { checkDimensions, checkFrames } from '../check-frames.js';
import { BLOCK_FRAMES } from '../mixture-table.js';

/** For each frame, 1 or true if it counts, and 0 or false if not. */
export type FrameMask = ArrayLike<number | boolean>;

/** A user's mask as zeros and ones. Weights and lists of rows are refused. */
export function checkedMask(mask: FrameMask, rows: number, where: string): Uint8Array {
  const remedy = 'Give 1 for each frame that counts, and 0 for each other frame.';
  if (mask?.length !== rows) {
    const problem = `There are ${counted(mask?.length ?? 0, 'value')} for ${counted(rows, 'frame')}.`;
    throw new SonorantError('mismatch', { where, problem, remedy });
  }
  return new Uint8Array(rows).map((_, row) => {
    const value = Number(mask[row]);
    if (value === 0 || value === 1) return value;
    throw new SonorantError('bad-data', { where, problem: `Frame ${row} has ${mask[row]}.`, remedy });
  });
}

/** The marked rows from `start` to `end`, a block at a time. Only they have to be finite. */
export function* markedBlocks(
  frames: Matrix<FloatArray>,
  mask: Uint8Array,
  [start, end]: readonly number[],
  where: string,
): Generator<Frames> {
  for (let row = start; row < end;) {
    const rows: number[] = [];
    for (; row < end && rows.length < BLOCK_FRAMES; row++) if (mask[row]) rows.push(row);
    const block = toFrames(pickRows(frames, rows));
    if (firstNonFinite(block.data) >= 0)
      rows.forEach((at, i) => checkFinite(rowRange(block, i, i + 1), where, at));
    if (rows.length > 0) yield block;
  }
}

/** A user's frames, checked: all of them, or those that a mask marks. */
export function framesThatCount(
  frames: Matrix<FloatArray>,
  dimensions: number,
  mask: FrameMask | undefined,
  maskName: string,
): Iterable<Frames> {
  if (!mask) {
    checkFrames(frames, dimensions);
    return [toFrames(frames)];
  }
  checkShape(frames, 'frames');
  checkDimensions(frames.cols, dimensions);
  return markedBlocks(frames, checkedMask(mask, frames.rows, maskName), [0, frames.rows], 'frames');
}
