import { zeroFrames, type Frames, type Matrix } from '../core/arrays/matrix.js';
import {
  checkPair,
  DTW_DISTANCES,
  dtwSettings,
  MOST_DTW_FRAMES,
  refuseValues,
  sequenceOf,
  type DtwDistance,
  type DtwOptions,
  type Sequence,
} from './dtw-input.js';
import { callKernel } from './kernels.js';

export interface DtwCost {
  /** The sum of the frame distances along the cheapest path. */
  readonly cost: number;
  /** The cost over the path's length. */
  readonly normalisedCost: number;
}

/** Step s joins frame `path1[s]` of the first sequence to frame `path2[s]` of the second. */
export interface DtwPaths {
  readonly path1: Int32Array;
  readonly path2: Int32Array;
}

/** A cost and its path, whose step s joins frame `path1[s]` of the first sequence to `path2[s]` of the second. */
export interface DtwAlignment extends DtwCost, DtwPaths {}

// Limits on the pairs of frames compared. A path takes a byte for each, and a distance matrix four.
const MOST_PATH_CELLS = 2 ** 30;
const MOST_COST_CELLS = 2 ** 34;
const MOST_MATRIX_CELLS = 2 ** 28;

// The kernels' output buffer: the path's length, then its two halves. Word-length paths fit without allocating.
const reused = new Int32Array(4096);

function run(
  kernel: string,
  first: Sequence,
  second: Sequence,
  { distance, band }: Required<DtwOptions>,
  out: Int32Array | Float32Array,
): number {
  const x = first.frames;
  const y = second.frames;
  const code = DTW_DISTANCES.indexOf(distance);
  const cost = callKernel(kernel, code, x.rows, y.rows, x.cols, band, x.data, y.data, out);
  return Number.isFinite(cost) ? cost : refuseValues(first, second, distance);
}

export function alignSequences(
  first: Sequence,
  second: Sequence,
  settings: Required<DtwOptions>,
): DtwAlignment {
  checkPair(first, second, settings.band, MOST_PATH_CELLS);
  const capacity = 2 * (first.frames.rows + second.frames.rows);
  const out = capacity <= reused.length ? reused : new Int32Array(capacity);
  const cost = run('dtw_path', first, second, settings, out);
  const length = out[0];
  const paths = out.slice(1, 1 + 2 * length);
  return {
    cost,
    normalisedCost: cost / length,
    path1: paths.subarray(0, length),
    path2: paths.subarray(length),
  };
}

export function sequenceCost(first: Sequence, second: Sequence, settings: Required<DtwOptions>): DtwCost {
  checkPair(first, second, settings.band, MOST_COST_CELLS);
  const cost = run('dtw_cost', first, second, settings, reused);
  return { cost, normalisedCost: cost / reused[0] };
}

export function sequenceDistances(first: Sequence, second: Sequence, distance: DtwDistance): Frames {
  checkPair(first, second, MOST_DTW_FRAMES, MOST_MATRIX_CELLS);
  const distances = zeroFrames(first.frames.rows, second.frames.rows);
  run('dtw_distances', first, second, { distance, band: MOST_DTW_FRAMES }, distances.data);
  return distances.data.every(Number.isFinite) ? distances : refuseValues(first, second, distance);
}

/** @inline */
type AnyMatrix = Matrix<ArrayLike<number>>;

function bothSequences(first: AnyMatrix, second: AnyMatrix): [Sequence, Sequence] {
  return [sequenceOf(first, 'the first sequence'), sequenceOf(second, 'the second sequence')];
}

/**
 * Aligns two sequences (frames × dimensions) end to end by dynamic time warping. The steps and the breaking
 * of ties are those of `librosa.sequence.dtw`. Takes up to 2^30 pairs of frames inside the band, a byte each.
 */
export function dtw(first: AnyMatrix, second: AnyMatrix, options: DtwOptions = {}): DtwAlignment {
  const settings = dtwSettings(options);
  return alignSequences(...bothSequences(first, second), settings);
}

/** The costs of `dtw` without its paths, in memory linear in the lengths. Takes up to 2^34 pairs of frames. */
export function dtwCost(first: AnyMatrix, second: AnyMatrix, options: DtwOptions = {}): DtwCost {
  const settings = dtwSettings(options);
  return sequenceCost(...bothSequences(first, second), settings);
}

/** The distances that `dtw` sums: a row for each frame of `first`, a column for each frame of `second`. */
export function frameDistances(
  first: AnyMatrix,
  second: AnyMatrix,
  options: Pick<DtwOptions, 'distance'> = {},
): Frames {
  const { distance } = dtwSettings(options);
  return sequenceDistances(...bothSequences(first, second), distance);
}
