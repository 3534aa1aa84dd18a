// An imported array as a store's rows. A 1-D array may be one row, as an embedding is, or a value for each frame.
import { SonorantError } from '../../core/errors.js';
import { rowBlocks, type RangedArray } from '../../core/io/ranged-array.js';
import { formatCount } from '../../core/text/text.js';
import type { StoreRows } from '../shards/stored-values.js';

type VectorShape = 'row' | 'column' | undefined;

/** Refuses 1-D arrays of floats that differ in length, unless `vectorsAs` says that they are columns. */
export function vectorCheck(
  vectorsAs: VectorShape,
): (name: string, array: RangedArray, where: string) => void {
  const lengths = new Map<string, number>();
  return (name, { shape: [length, ...rest], dtype }, where) => {
    if (vectorsAs || rest.length > 0 || !length || !dtype.startsWith('float')) return;
    const first = lengths.get(name) ?? length;
    lengths.set(name, first);
    if (first === length) return;
    throw new SonorantError('bad-data', {
      where,
      problem: `It is a vector of ${formatCount(length)} values and the first had ${formatCount(first)}, so they are not embeddings.`,
      remedy: 'If they have a value for each frame, as speech masks do, pass `vectorsAs: "column"`.',
    });
  };
}

export function* blocksOf(array: RangedArray, vectorsAs: VectorShape): Generator<StoreRows> {
  const { dtype } = array;
  const [length = 1, ...rowShape] = array.shape;
  if (rowShape.length === 0 && (vectorsAs ?? (dtype.startsWith('float') ? 'row' : 'column')) === 'row') {
    yield { dtype, shape: [Math.min(length, 1), length], data: array.read(0, length) };
    return;
  }
  for (const [start, end] of rowBlocks(array)) {
    yield {
      dtype,
      shape: [end - start, ...(rowShape.length > 0 ? rowShape : [1])],
      data: array.read(start, end),
    };
  }
}
