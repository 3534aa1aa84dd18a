import { SonorantError } from '../../core/errors.js';
import { checkFinite, checkShape, rowOf, toFloat64, type Frames } from '../../core/arrays/matrix.js';
import { checkInteger } from '../../core/options.js';
import type { EmOptions, EmResult, EmSteps } from '../../em/contract.js';
import { frameData } from '../../em/frame-data.js';
import { dimensionsOf, type FrameSource } from '../../em/frame-source.js';
import { checkTrainingCapacity } from '../../em/capacity.js';
import { emOptionsOf, trainEm } from '../../em/train.js';
import { indexOfLargest, sum } from '../../numeric/vectors.js';
import { checkDimensions } from '../check-frames.js';
import { momentsOf, splitComponent, sumLengths } from '../moments.js';
import { assignFrames, prepareCentres, type KMeans, type PreparedCentres } from './kmeans.js';
import { checkEnoughFrames, seedCentres, startingSample } from './seed-centres.js';

export interface KMeansOptions extends EmOptions {
  /** How many clusters, started by k-means++. Give this or `start`. */
  readonly components?: number;
  /** Centres to start from. */
  readonly start?: Pick<KMeans, 'centres'>;
  readonly seed?: number;
}

export const kmeansSteps: EmSteps<KMeans, PreparedCentres, Frames> = {
  module: import.meta.url,
  name: 'kmeansSteps',
  prepare: ({ centres }) => prepareCentres(centres),
  zeros: () => ({}),
  large: ({ clusters, dimensions }) => sumLengths(clusters, dimensions),
  accumulate: (prepared, frames, sums) => ({
    objective: 0 - assignFrames(prepared, frames, sums).total,
    count: frames.rows,
  }),
  update({ centres }, sums, context) {
    const moments = momentsOf(sums, centres);
    const distortionOf = (c: number): number => moments.counts[c] * sum(rowOf(moments.variances, c));
    const distortions = moments.counts.map((_, c) => distortionOf(c));
    sums.zeroth.forEach((count, empty) => {
      if (count > 0) return;
      const worst = indexOfLargest(distortions);
      if (distortions[worst] === 0)
        return context.report('clusters left empty for want of distinct frames', 1);
      splitComponent(moments, worst, empty);
      distortions[empty] = distortions[worst] = distortionOf(worst);
      context.report('empty clusters reseeded', 1);
      context.restructured();
    });
    return { kind: 'kmeans', centres: moments.means };
  },
};

/** The size that a model's options ask for, from `components` or from the starting model, which must agree. */
export function componentsWanted(components: number | undefined, inStart: number | undefined): number {
  const wanted = components ?? inStart;
  if (wanted !== undefined && wanted === (inStart ?? wanted))
    return checkInteger('components', wanted, 1, 1 << 20);
  throw new SonorantError('bad-option', {
    problem:
      wanted === undefined
        ? 'The size of the model is not given.'
        : `components is ${components}, but the starting model has ${inStart}.`,
    remedy: 'Give either components or start.',
  });
}

/**
 * Lloyd's k-means on the rows of a matrix, or the speech frames of a store. The objective is minus the mean
 * squared distance. An empty cluster is replaced by splitting the one with the largest distortion.
 */
export async function trainKMeans(source: FrameSource, options: KMeansOptions): Promise<EmResult<KMeans>> {
  const { start, seed = 0, signal } = options;
  const clusters = componentsWanted(options.components, start?.centres.rows);
  const data = frameData(source);
  if (start) {
    checkShape(start.centres, 'start.centres');
    checkFinite(start.centres, 'start.centres');
    checkDimensions(dimensionsOf(source), start.centres.cols);
  }
  checkEnoughFrames(source, clusters);
  checkTrainingCapacity('k-means', clusters * dimensionsOf(source), 'Lower `components`', options);
  const centres = start
    ? toFloat64(start.centres)
    : await seedCentres(startingSample(source, clusters, seed), clusters, seed, signal);
  return trainEm(kmeansSteps, { kind: 'kmeans', centres }, data, emOptionsOf(options, 'k-means'));
}
