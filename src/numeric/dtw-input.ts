import { SonorantError } from '../core/errors.js';
import { checkFinite, checkShape, toFrames, type Frames, type Matrix } from '../core/arrays/matrix.js';
import { checkChoice, checkInteger } from '../core/options.js';
import { formatCount } from '../core/text/text.js';

/** In the order of the enum in kernels/dtw.c. */
export const DTW_DISTANCES = ['euclidean', 'cosine', 'angular', 'kl'] as const;

/**
 * How far apart two frames are.
 * - `cosine`: 1 - cos θ. `angular`: θ / π. A zero frame is at a right angle to all but other zero frames.
 * - `euclidean`: not squared.
 * - `kl`: the mean of the two Kullback-Leibler divergences, with 1e-6 added inside each logarithm.
 */
export type DtwDistance = (typeof DTW_DISTANCES)[number];

export interface DtwOptions {
  /** Default `cosine`. */
  readonly distance?: DtwDistance;
  /**
   * The path stays within this many frames of the strip between the diagonals through its two ends
   * (Sakoe and Chiba, 1978), so some path always exists. By default there is no band.
   */
  readonly band?: number;
}

/** Frames whose shape has been checked. */
export interface Sequence {
  /** What errors call it. */
  readonly name: string;
  readonly frames: Frames;
}

export const MOST_DTW_FRAMES = 2 ** 20;

export function dtwSettings({
  distance = 'cosine',
  band = MOST_DTW_FRAMES,
}: DtwOptions): Required<DtwOptions> {
  return {
    distance: checkChoice('distance', distance, DTW_DISTANCES),
    band: Math.min(checkInteger('band', band), MOST_DTW_FRAMES),
  };
}

export function sequenceOf(matrix: Matrix<ArrayLike<number>>, name: string): Sequence {
  checkShape(matrix, name);
  if (matrix.rows === 0 || matrix.cols === 0) {
    throw new SonorantError('bad-data', {
      where: name,
      problem: `It is empty: ${matrix.rows} frames × ${matrix.cols} dimensions.`,
      remedy: 'Give at least one frame of one dimension.',
    });
  }
  if (matrix.rows > MOST_DTW_FRAMES) {
    throw new SonorantError('limit', {
      where: name,
      problem: `It has ${formatCount(matrix.rows)} frames, and DTW takes at most ${formatCount(MOST_DTW_FRAMES)}.`,
      remedy: 'Cut it into shorter parts.',
    });
  }
  return { name, frames: toFrames(matrix) };
}

/** Refuses a pair that cannot be compared, or that has more than `mostCells` frame pairs inside the band. */
export function checkPair(first: Sequence, second: Sequence, band: number, mostCells: number): void {
  const [a, b] = [first.frames, second.frames];
  if (a.cols !== b.cols) {
    throw new SonorantError('bad-data', {
      where: `${first.name} and ${second.name}`,
      problem: `Their frames have ${a.cols} and ${b.cols} dimensions.`,
      remedy: 'Compute both with the same settings.',
    });
  }
  const cells = a.rows * Math.min(b.rows, Math.abs(a.rows - b.rows) + 2 * band + 1);
  if (cells <= mostCells) return;
  throw new SonorantError('limit', {
    where: `${first.name} and ${second.name}`,
    problem: `They make ${formatCount(cells)} pairs of frames to compare, and the limit is ${formatCount(mostCells)}.`,
    remedy: 'Cut them into shorter parts, or align them inside a narrower band.',
  });
}

/** Refuses values that the distance cannot compare. */
export function checkValues({ name, frames }: Sequence, distance: DtwDistance): void {
  checkFinite(frames, name);
  const negative = distance === 'kl' ? frames.data.findIndex((value) => value < 0) : -1;
  if (negative < 0) return;
  throw new SonorantError('bad-data', {
    where: name,
    problem: `Frame ${Math.floor(negative / frames.cols)}, dimension ${negative % frames.cols} is negative, but the kl distance compares probabilities.`,
    remedy: 'Give unscaled posteriors, or choose another distance.',
  });
}

/** Explains a result that is not finite. Checking the frames first would take longer than aligning them. */
export function refuseValues(first: Sequence, second: Sequence, distance: DtwDistance): never {
  checkValues(first, distance);
  checkValues(second, distance);
  throw new SonorantError('bad-data', {
    where: `${first.name} and ${second.name}`,
    problem: 'Their values are so large that distances overflow float32.',
    remedy: 'Scale them to below 1e17.',
  });
}
