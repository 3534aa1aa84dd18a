import { indexRange } from '../core/random.js';
import { columnOf } from '../core/text/table.js';
import { indexTexts } from '../core/text/text-index.js';
import { cellAt, type Corpus } from './corpus.js';

/** The parts of one file may make a block this many times its usual size. */
const MOST_GROWTH = 32;

/**
 * A corpus's rows in blocks of about `size`, for tasks. The segments of one file come together and in order
 * of time, so that the file is decoded once.
 */
export function* readingBlocks({ table }: Corpus, size: number): Generator<Uint32Array> {
  const fileOf = indexTexts(columnOf(table, 'path')).firstRows;
  const order = indexRange(table.length);
  if (fileOf.some((first, row) => first !== row)) {
    const positions = Float64Array.from(order, (row) =>
      Number(cellAt(table, 'parquet_row', row) || cellAt(table, 'start', row)),
    );
    order.sort((a, b) => fileOf[a] - fileOf[b] || positions[a] - positions[b] || a - b);
  }
  for (let start = 0, end = 0; start < order.length; start = end) {
    end = Math.min(start + size, order.length);
    const furthest = Math.min(start + MOST_GROWTH * size, order.length);
    while (end < furthest && fileOf[order[end]] === fileOf[order[end - 1]]) end++;
    yield order.subarray(start, end);
  }
}
