// Embeddings, as the rows of a matrix or the items of a store.
import { SonorantError } from '../../core/errors.js';
import {
  checkFinite,
  pickRows,
  rowRange,
  toFloat64,
  zeroMatrix,
  type FloatArray,
  type Matrix,
} from '../../core/arrays/matrix.js';
import { indexRange } from '../../core/random.js';
import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { dimensionsOf, isMatrixSource, itemsOf, type StoreSubset } from '../../em/frame-source.js';
import { referenceTo, storeAt, type StoreReference } from '../../store/store-reference.js';
import type { Store } from '../../store/store.js';
import type { LabelledItems } from '../speaker-labels.js';
import { isStatisticsStore } from '../statistics/statistics-store.js';

/** A vector in each row of a matrix, or in each item of a store. */
export type VectorSource = Matrix<FloatArray> | Store | StoreSubset;

export interface OpenVectors extends LabelledItems {
  /** Plain data, for `pickVectors`. */
  readonly vectors: Matrix<FloatArray> | StoreReference;
  readonly dimensions: number;
  readonly hasVector: (item: number) => boolean;
}

/** Whether the item has a vector; one with no speech has none. Refuses an item with several rows. */
export function hasVector(store: Store, item: number): boolean {
  const rows = store.rowCount(item);
  if (rows <= 1 && !isStatisticsStore(store)) return rows === 1;
  throw new SonorantError('mismatch', {
    where: store.path,
    problem: `Item "${store.idAt(item)}" holds ${rows > 1 ? counted(rows, 'row') : 'statistics'}, where one vector is needed.`,
    remedy: 'Give a store of embeddings, such as `buildEmbeddings` writes.',
  });
}

export function openVectors(source: VectorSource, work: WorkOptions): OpenVectors {
  const dimensions = dimensionsOf(source);
  if (isMatrixSource(source)) {
    checkFinite(source, 'vectors');
    const { rows, cols, data } = source;
    return { items: indexRange(rows), vectors: { rows, cols, data }, dimensions, hasVector: () => true };
  }
  const { store, items } = itemsOf(source);
  const missing = Uint32Array.from(items).filter((item) => !hasVector(store, item)).length;
  if (missing > 0) warn(work, `Left out ${counted(missing, 'item')} with no vector.`);
  return {
    store,
    items,
    vectors: referenceTo(store),
    dimensions,
    hasVector: (item) => hasVector(store, item),
  };
}

/**
 * The vectors of some items of a store, or all, as items × dimensions. Refuses an item that has none.
 *
 * @example
 * ```ts
 * import { readVectors } from 'sonorant/models';
 * import { openStore } from 'sonorant/store';
 *
 * const { rows, cols } = readVectors(openStore('ivectors')); // items × dimensions
 * ```
 */
export function readVectors(store: Store, items: ArrayLike<number> = indexRange(store.length)): Matrix {
  const vectors = zeroMatrix(items.length, dimensionsOf(store));
  for (let row = 0; row < items.length; row++) {
    const where = (): string => `${store.path}, "${store.idAt(items[row])}"`;
    if (!hasVector(store, items[row])) {
      const remedy = 'Leave it out, or replace its recording.';
      throw new SonorantError('bad-data', {
        where: where(),
        problem: 'This item has no vector, since it has no speech.',
        remedy,
      });
    }
    store.readInto(vectors.data, row * vectors.cols, items[row]);
    const vector = rowRange(vectors, row, row + 1);
    if (!vector.data.every(Number.isFinite)) checkFinite(vector, where());
  }
  return vectors;
}

export function pickVectors(vectors: OpenVectors['vectors'], rows: ArrayLike<number>): Matrix {
  return 'path' in vectors ? readVectors(storeAt(vectors), rows) : toFloat64(pickRows(vectors, rows));
}
