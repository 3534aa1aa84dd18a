// Embeddings of unit length, and the means of groups of them. The product of two means is the mean cosine across.
import { rowOf, rowRange, zeroFrames, type Frames } from '../../core/arrays/matrix.js';
import { SonorantError } from '../../core/errors.js';
import { isRecord } from '../../core/io/json-file.js';
import { counted } from '../../core/text/text.js';
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { hasVector, readVectors } from '../../models/backend/vector-source.js';
import { multiply } from '../../numeric/multiply.js';
import { addScaled, dot } from '../../numeric/vectors.js';
import type { Store } from '../../store/store.js';

export interface VoiceGroups {
  readonly means: Frames;
  readonly sizes: Float64Array;
}

/** Products are taken this many at a time. */
const BLOCK_VALUES = 1 << 22;

const isFromEncoder = ({ provenance: { embeddings } }: Store): boolean =>
  isRecord(embeddings) && 'speechOnly' in embeddings;

/** The vectors of some stores end to end, and the items of each store that have one. */
export function unitVectors(
  stores: readonly Store[],
  work: WorkOptions,
): { units: Frames; items: number[][] } {
  const items = stores.map((store) =>
    Array.from({ length: store.length }, (_, i) => i).filter((i) => hasVector(store, i)),
  );
  const [cols] = stores[0].array().rowShape;
  const units = zeroFrames(items.flat().length, cols);
  let row = 0;
  stores.forEach((store, side) => {
    const lacking = store.length - items[side].length;
    if (lacking > 0) warn(work, `${store.path}: left out ${counted(lacking, 'item')} with no vector.`);
    const madeBy = (each: Store): string =>
      JSON.stringify([each.array().rowShape, isFromEncoder(each) && each.provenance.embeddings]);
    if (madeBy(store) !== madeBy(stores[0]) || store.array().rowShape.length !== 1) {
      const problem = 'Its vectors are not of one kind with the rest.';
      throw new SonorantError('mismatch', {
        where: store.path,
        problem,
        remedy: 'Embed all with one model.',
      });
    }
    for (const item of items[side]) units.data.set(readVectors(store, [item]).data, cols * row++);
  });
  if (units.rows === 0)
    throw new SonorantError('bad-data', {
      where: stores[0].path,
      problem: 'No item has a vector.',
      remedy: 'Check that the recordings hold speech.',
    });
  // Vectors such as x-vectors share a large offset, which would make every cosine high.
  const offset = isFromEncoder(stores[0])
    ? undefined
    : groupsOf(units, new Int32Array(units.rows)).means.data;
  if (offset)
    note(work, 'These vectors are not from a recogniser, so they are centred. That needs several people.');
  for (row = 0; row < units.rows; row++) {
    const vector = rowOf(units, row);
    if (offset) addScaled(vector, offset, -1);
    const length = Math.sqrt(dot(vector, vector)) || 1;
    for (let i = 0; i < cols; i++) vector[i] /= length;
  }
  return { units, items };
}

/** Numbers from 0 for some keys, in order of first appearance. */
export function numbered<Key>(keys: ArrayLike<Key>): Int32Array {
  const numbers = new Map<Key, number>();
  return Int32Array.from(keys, (key) => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1);
}

/** The mean of the rows of each label. Labels count from 0 with no gaps. */
export function groupsOf(vectors: Frames, labels: Int32Array, weights?: Float64Array): VoiceGroups {
  const sizes = new Float64Array(labels.reduce((most, label) => Math.max(most, label + 1), 0));
  labels.forEach((label, row) => (sizes[label] += weights?.[row] ?? 1));
  const means = zeroFrames(sizes.length, vectors.cols);
  labels.forEach((label, row) =>
    addScaled(rowOf(means, label), rowOf(vectors, row), (weights?.[row] ?? 1) / sizes[label]),
  );
  return { means, sizes };
}

/** Gives `use` each row of a bᵀ, which it may overwrite, in bounded memory. */
export async function forEachProducts(
  a: Frames,
  b: Frames,
  work: WorkOptions,
  use: (products: Float32Array, row: number) => void,
): Promise<void> {
  const step = Math.min(a.rows, Math.max(128, Math.floor(BLOCK_VALUES / b.rows)));
  const block = zeroFrames(step, b.rows);
  for (let first = 0; first < a.rows; first += step) {
    await yieldToEvents();
    throwIfCancelled(work.signal);
    const rows = Math.min(step, a.rows - first);
    multiply(rowRange(a, first, first + rows), b, { transposeB: true, into: rowRange(block, 0, rows) });
    for (let i = 0; i < rows; i++) use(rowOf(block, i), first + i);
  }
}
