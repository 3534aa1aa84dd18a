import { rowOf, toFloat64, zeroMatrix, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import { checkChoice, checkNumber } from '../../core/options.js';
import type { EmOptions, EmResult, EmSteps, EmUpdateContext } from '../../em/contract.js';
import { dimensionsOf, sampleFrames, type FrameSource } from '../../em/frame-source.js';
import { checkTrainingCapacity } from '../../em/capacity.js';
import { emOptionsOf } from '../../em/train.js';
import { indexOfLargest, sum } from '../../numeric/vectors.js';
import { checkDimensions } from '../check-frames.js';
import { trainOnDevice } from '../device/train-on-device.js';
import { assignFrames, prepareCentres } from '../kmeans/kmeans.js';
import { checkEnoughFrames } from '../kmeans/seed-centres.js';
import { componentsWanted, trainKMeans } from '../kmeans/train-kmeans.js';
import { momentsOf, splitComponent, zeroSums, type Moments } from '../moments.js';
import { gpuGmmExpectation } from './gmm-on-gpu.js';
import {
  DEFAULT_VARIANCE_FLOOR,
  dimensionScales,
  floorVariances,
  GMM_PARAMETERS,
  gmmExpectation,
  parametersToUpdate,
  type GmmParameter,
} from './gmm-steps.js';
import { checkGmm, LEAST_PRUNED_COMPONENTS, prepareGmm, type Gmm, type PreparedGmm } from './gmm.js';

export interface GmmOptions extends EmOptions {
  /** How many Gaussians. Give this or `start`. */
  readonly components?: number;
  /** A model to go on from. */
  readonly start?: Omit<Gmm, 'kind'>;
  /** How to start without one: from k-means (the default), or by splitting one Gaussian again and again. */
  readonly initialise?: 'kmeans' | 'split';
  readonly seed?: number;
  /** What changes; the rest stays. All three by default. */
  readonly update?: readonly GmmParameter[];
  /** The least variance, as a fraction of the data's in that dimension. 0.001 by default. */
  readonly varianceFloor?: number;
  /** A component with fewer frames than this is replaced by splitting the heaviest one. 2 by default. */
  readonly minFrames?: number;
  /**
   * Drops posteriors under this fraction of their frame's largest, for speed. 0 is exact. By default 0.01, or 0
   * under 32 components.
   */
  readonly prune?: number;
}

type Settings = Required<Pick<GmmOptions, 'update' | 'varianceFloor' | 'minFrames'>> &
  Pick<GmmOptions, 'prune'>;

const DEFAULT_PRUNE = 0.01;
const KMEANS_ITERATIONS = 10;
const ITERATIONS_A_SPLIT = 4;
const LEAST_START_SAMPLE = 32_768;
const START_SAMPLE_PER_COMPONENT = 128;

function gmmFrom({ counts, means, variances }: Moments): Gmm {
  const total = sum(counts);
  return { kind: 'gmm', weights: counts.map((count) => count / total), means, variances };
}

/** Splits the heaviest component into each starved one, or else leaves that as it was in `before`. */
function feedStarved(moments: Moments, before: Gmm, settings: Settings, context: EmUpdateContext): void {
  const { counts } = moments;
  const mayMove = settings.update.length === GMM_PARAMETERS.length && settings.minFrames > 0;
  const scales = dimensionScales(moments);
  // Only a component that has some width can be cut in two.
  const splittable = (c: number): boolean =>
    rowOf(moments.variances, c).some((variance, d) => variance > settings.varianceFloor * scales[d]);
  for (let c = 0; c < counts.length; c++) {
    if (counts[c] > 0 && counts[c] >= settings.minFrames) continue;
    const heaviest = indexOfLargest(counts.map((count, other) => (splittable(other) ? count : 0)));
    if (mayMove && splittable(heaviest) && counts[heaviest] >= 8 * settings.minFrames) {
      splitComponent(moments, heaviest, c, scales);
      context.report('starved components replaced', 1);
      context.restructured();
    } else {
      rowOf(moments.means, c).set(rowOf(before.means, c));
      rowOf(moments.variances, c).set(rowOf(before.variances, c));
      context.report('starved components left as they were', 1);
    }
  }
}

function maximumLikelihood(settings: Settings, { means: { rows } }: Gmm): EmSteps<Gmm, PreparedGmm, Frames> {
  const prune = settings.prune ?? (rows < LEAST_PRUNED_COMPONENTS ? 0 : DEFAULT_PRUNE);
  return {
    ...gmmExpectation,
    // The first release's checkpoints are named with its default.
    settings: { ...settings, prune: settings.prune ?? 0 },
    arithmetic: { prune },
    approximate: prune > 0,
    prepare: (gmm) => prepareGmm(gmm, prune),
    update(gmm, sums, context) {
      const updates = (name: GmmParameter): boolean => settings.update.includes(name);
      const moments = momentsOf(sums, gmm.means);
      const scales = dimensionScales(moments);
      feedStarved(moments, gmm, settings, context);
      const { means, variances } = moments;
      if (!updates('means')) {
        // The maximum-likelihood variance about a mean that is not updated.
        means.data.forEach((mean, at) => (variances.data[at] += (mean - gmm.means.data[at]) ** 2));
      }
      if (updates('variances')) floorVariances(moments, scales, settings.varianceFloor, context);
      return {
        kind: 'gmm',
        weights: updates('weights') ? gmmFrom(moments).weights : gmm.weights,
        means: updates('means') ? means : gmm.means,
        variances: updates('variances') ? variances : gmm.variances,
      };
    },
  };
}

/** A Gaussian for each centre's frames. One with under two frames starts as wide as the data. */
function gmmFromCentres(centres: Matrix, sample: Frames, varianceFloor: number): Gmm {
  const sums = zeroSums(centres.rows, centres.cols);
  assignFrames(prepareCentres(centres), sample, sums);
  const moments = momentsOf(sums, centres);
  const scales = dimensionScales(moments);
  const { counts, variances } = moments;
  counts.forEach((count, c) => {
    if (count < 2) rowOf(variances, c).set(scales);
    counts[c] = Math.max(count, 1);
  });
  floorVariances(moments, scales, varianceFloor);
  return gmmFrom(moments);
}

/** Splits the heaviest components, each at most once, towards `components`. */
function grow({ weights, means, variances }: Gmm, components: number): Gmm {
  const size = Math.min(2 * means.rows, components);
  const grown = {
    counts: new Float64Array(size),
    means: zeroMatrix(size, means.cols),
    variances: zeroMatrix(size, means.cols),
  };
  grown.counts.set(weights);
  grown.means.data.set(means.data);
  grown.variances.data.set(variances.data);
  const scales = dimensionScales(grown);
  const heaviestFirst = Array.from(weights.keys()).sort((a, b) => weights[b] - weights[a]);
  for (let c = means.rows; c < size; c++) splitComponent(grown, heaviestFirst[c - means.rows], c, scales);
  return gmmFrom(grown);
}

/** Works on a seeded sample, so that the cost of starting does not grow with the data. */
async function startingGmm(
  source: FrameSource,
  components: number,
  settings: Settings,
  options: GmmOptions,
): Promise<Gmm> {
  const { seed = 0, executor, signal, device, checkpoints } = options;
  const method = checkChoice('initialise', options.initialise ?? 'kmeans', ['kmeans', 'split']);
  const sample = sampleFrames(
    source,
    Math.max(LEAST_START_SAMPLE, START_SAMPLE_PER_COMPONENT * components),
    seed,
  );
  const quietly = { executor, signal, device, checkpoints };
  const clusters = method === 'kmeans' ? components : 1;
  const { model } = await trainKMeans(sample, {
    ...quietly,
    components: clusters,
    seed,
    iterations: KMEANS_ITERATIONS,
  });
  let gmm = gmmFromCentres(model.centres, sample, settings.varianceFloor);
  while (gmm.means.rows < components) {
    const grown = grow(gmm, components);
    const steps = maximumLikelihood({ ...settings, update: GMM_PARAMETERS }, grown);
    gmm = (
      await trainOnDevice(steps, gpuGmmExpectation, grown, sample, {
        ...quietly,
        iterations: ITERATIONS_A_SPLIT,
      })
    ).model;
  }
  return gmm;
}

/**
 * A diagonal GMM by maximum likelihood, on the rows of a matrix or the speech frames of a store.
 * The objective is the mean log-likelihood of a frame.
 *
 * @example
 * ```ts
 * import { saveModel, trainGmm } from 'sonorant/models';
 * import { openStore } from 'sonorant/store';
 *
 * const { model } = await trainGmm(openStore('features'), { components: 64 });
 * saveModel('ubm.safetensors', model);
 * ```
 */
export async function trainGmm(source: FrameSource, options: GmmOptions): Promise<EmResult<Gmm>> {
  const settings: Settings = {
    update: parametersToUpdate(options.update ?? GMM_PARAMETERS),
    varianceFloor: checkNumber('varianceFloor', options.varianceFloor ?? DEFAULT_VARIANCE_FLOOR, 0),
    minFrames: checkNumber('minFrames', options.minFrames ?? 2, 0),
    prune: options.prune,
  };
  const given = options.start;
  const components = componentsWanted(options.components, given?.means.rows);
  if (given) {
    checkGmm(given, 'start');
    checkDimensions(dimensionsOf(source), given.means.cols);
  }
  checkEnoughFrames(source, components);
  checkTrainingCapacity('GMM', 2 * components * dimensionsOf(source), 'Lower `components`', options);
  const start = given
    ? gmmFrom({
        counts: Float64Array.from(given.weights),
        means: toFloat64(given.means),
        variances: toFloat64(given.variances),
      })
    : await startingGmm(source, components, settings, options);
  return trainOnDevice(
    maximumLikelihood(settings, start),
    gpuGmmExpectation,
    start,
    source,
    emOptionsOf(options, 'GMM'),
  );
}
