// One array that holds an item in each row, such as items × dimensions of x-vectors, with its ids elsewhere.
import { SonorantError } from '../../core/errors.js';
import { isNpy } from '../../core/io/npy.js';
import { withFile } from '../../core/platform.js';
import { rowBlocks, type RangedArray } from '../../core/io/ranged-array.js';
import { elementCount } from '../../core/arrays/tensor.js';
import { asText, numberedLines, type TextOptions } from '../../core/io/text-file.js';
import { counted } from '../../core/text/text.js';
import type { Sample } from '../formats/archive.js';
import { unescapeId } from '../formats/escape-id.js';
import { readNpyTexts } from '../formats/numpy.js';

/** Where the ids of `vectors.npy` are written, and looked for: `vectors.ids.txt`. */
export const idsFileOf = (path: string): string => `${path.replace(/\.npy$/i, '')}.ids.txt`;

/** A text file with an id on each line, or a .npy file of strings or integers. */
export function readIds(path: string, options: TextOptions): string[] {
  return withFile(path, (source) => {
    if (isNpy(source)) return readNpyTexts(source);
    return Array.from(numberedLines(asText(source, options)), ({ text }) => unescapeId(text, 'line'));
  });
}

/** Items × dimensions gives items of one row, and items × frames × … items of many. Ids default to row numbers. */
export function* unstack(array: RangedArray, where: string, ids?: readonly string[]): Generator<Sample> {
  const { dtype } = array;
  const [count, ...rest] = array.shape;
  const size = elementCount(rest);
  if (rest.length === 0 || size === 0) {
    throw new SonorantError('bad-data', {
      where,
      problem: `The array's shape is [${array.shape.join(', ')}], not items × dimensions or items × frames × dimensions.`,
      remedy: 'To import a file as one item, put it in a folder and import that.',
    });
  }
  if (ids && ids.length !== count) {
    throw new SonorantError('mismatch', {
      where,
      problem: `The array has ${counted(count, 'row')}, but there ${ids.length === 1 ? 'is' : 'are'} ${counted(ids.length, 'id')}.`,
      remedy: 'Give an id for each row, in order, with no header.',
    });
  }
  const shape = rest.length === 1 ? [1, size] : rest;
  const cols = size / shape[0];
  for (const [first, last] of rowBlocks(array)) {
    const block = array.read(first, last);
    for (let row = first; row < last; row++) {
      const offset = (row - first) * size;
      const item: RangedArray = {
        dtype,
        shape,
        read: (start, end) => block.subarray(offset + start * cols, offset + end * cols),
      };
      yield {
        id: ids?.[row] ?? String(row),
        where: `${where}, row ${row}`,
        arrays: new Map([['features', item]]),
        columns: new Map(),
      };
    }
  }
}
