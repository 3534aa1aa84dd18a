import { toFrames, type FloatArray, type Frames } from '../../core/arrays/matrix.js';
import { andThen } from '../dataset/dataset.js';
import { frameWidth, mainArray, TIME, type Items } from '../items/items.js';

export interface TokenArrayOption {
  /** The array that holds the frames. By default `features`, or else the tokens' first. */
  readonly array?: string;
}

/** The name of the array to compare, checked. */
export function tokenArray(tokens: Items, { array }: TokenArrayOption): string {
  const name = array ?? mainArray(tokens.arrays);
  frameWidth(tokens.arrays, name);
  return name;
}

/** A token's number of frames. A single vector is one frame. */
export function tokenLength(tokens: Items, array: string, token: number): number {
  return tokens.arrays[array].shape[0] === TIME ? tokens.lengthAt(token) : 1;
}

/** A token's frames, not to be written to. They are always those of epoch 0, so that stored paths keep fitting them. */
export function tokenFrames(tokens: Items, array: string, token: number): Frames | Promise<Frames> {
  const cols = frameWidth(tokens.arrays, array);
  return andThen(tokens.get(token, 0, undefined, true), ({ arrays }) => {
    const data = arrays[array].data as FloatArray;
    return toFrames({ rows: data.length / cols, cols, data });
  });
}
