import { rowRange, toFrames, type FloatArray, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import { callKernel } from '../../numeric/kernels.js';
import { checkFrames } from '../check-frames.js';
import { BLOCK_FRAMES, mixtureTable } from '../mixture-table.js';

export interface KMeans {
  readonly kind: 'kmeans';
  /** clusters × dimensions. */
  readonly centres: Matrix;
}

export interface NearestCentres {
  /** Each row's cluster; the first, in a tie. */
  readonly clusters: Int32Array;
  readonly squaredDistances: Float32Array;
}

/** Each cluster's count, and its sums of (x − centre) and (x − centre)². */
export type ClusterSums = Readonly<Record<'zeroth' | 'first' | 'second', Float64Array>>;

export interface PreparedCentres {
  readonly clusters: number;
  readonly dimensions: number;
  readonly table: Float32Array;
}

const NO_SUMS = new Float64Array(0);

export function prepareCentres({ rows, cols, data }: Matrix<FloatArray>): PreparedCentres {
  return { clusters: rows, dimensions: cols, table: mixtureTable(rows, cols, (at) => data[at], Infinity) };
}

/** Assigns frames to centres, and adds them to `sums` if given. */
export function assignFrames(
  { clusters: count, dimensions, table }: PreparedCentres,
  frames: Frames,
  sums?: ClusterSums,
): NearestCentres & { readonly total: number } {
  const clusters = new Int32Array(frames.rows);
  const squaredDistances = new Float32Array(frames.rows);
  let total = 0;
  for (let start = 0; start < frames.rows; start += BLOCK_FRAMES) {
    const block = rowRange(frames, start, Math.min(start + BLOCK_FRAMES, frames.rows));
    total += callKernel(
      'nearest_centres',
      block.rows,
      count,
      dimensions,
      sums ? 1 : 0,
      block.data,
      table,
      clusters.subarray(start),
      squaredDistances.subarray(start),
      sums?.zeroth ?? NO_SUMS,
      sums?.first ?? NO_SUMS,
      sums?.second ?? NO_SUMS,
    );
  }
  return { clusters, squaredDistances, total };
}

/** The nearest centre to each row of `frames` (rows × dimensions). */
export function nearestCentres({ centres }: KMeans, frames: Matrix<FloatArray>): NearestCentres {
  checkFrames(frames, centres.cols);
  const { clusters, squaredDistances } = assignFrames(prepareCentres(centres), toFrames(frames));
  return { clusters, squaredDistances };
}
