import { SonorantError } from '../../core/errors.js';
import { checkNumber } from '../../core/options.js';
import type { EmOptions, EmResult, EmUpdateContext } from '../../em/contract.js';
import { dimensionsOf, type FrameSource } from '../../em/frame-source.js';
import { emOptionsOf } from '../../em/train.js';
import { sum } from '../../numeric/vectors.js';
import { checkDimensions } from '../check-frames.js';
import { trainOnDevice } from '../device/train-on-device.js';
import { momentsOf, type Moments } from '../moments.js';
import { gpuGmmExpectation } from './gmm-on-gpu.js';
import {
  DEFAULT_VARIANCE_FLOOR,
  dimensionScales,
  floorVariances,
  gmmExpectation,
  parametersToUpdate,
  type GmmParameter,
} from './gmm-steps.js';
import { checkGmm, prepareGmm, type Gmm } from './gmm.js';

export interface AdaptOptions extends EmOptions {
  /** A component with n frames moves n / (n + relevance) of the way to them. 16 by default. */
  readonly relevance?: number;
  /** Instead, every component that has frames moves this fraction of the way. */
  readonly alpha?: number;
  /** What changes; the rest stays. Only the means by default. */
  readonly update?: readonly GmmParameter[];
  /** The least variance, as a fraction of the prior's overall variance in that dimension. 0.001 by default. */
  readonly varianceFloor?: number;
  /** 1 by default. Later ones align the frames by the adapted model, and adapt from the prior again. */
  readonly iterations?: number;
}

interface Settings {
  readonly prior: Gmm;
  readonly relevance: number;
  readonly alpha: number | undefined;
  readonly update: readonly GmmParameter[];
  readonly varianceFloor: number;
}

// Reynolds, Quatieri and Dunn (2000), equations 11 to 14.
function adapted(data: Moments, settings: Settings, context: EmUpdateContext): Gmm {
  const { prior, relevance, alpha, update } = settings;
  const { cols } = prior.means;
  const frames = sum(data.counts);
  const alphas = data.counts.map((count) => (count > 0 ? (alpha ?? count / (count + relevance)) : 0));
  const mix = (c: number, fromData: number, fromPrior: number): number =>
    fromPrior + alphas[c] * (fromData - fromPrior);
  let { weights, means, variances } = prior;
  if (update.includes('weights')) {
    const mixed = weights.map((weight, c) => mix(c, data.counts[c] / frames, weight));
    const total = sum(mixed);
    weights = mixed.map((weight) => weight / total);
  }
  if (update.includes('means')) {
    means = {
      ...means,
      data: means.data.map((mean, at) => mix(Math.floor(at / cols), data.means.data[at], mean)),
    };
  }
  if (update.includes('variances')) {
    // Equation 13 with each second moment taken about the new mean, which avoids its cancellation.
    const about = (part: Omit<Moments, 'counts'>, at: number): number =>
      part.variances.data[at] + (part.means.data[at] - means.data[at]) ** 2;
    const mixed = variances.data.map((_, at) =>
      mix(Math.floor(at / cols), about(data, at), about(prior, at)),
    );
    variances = { ...variances, data: mixed };
    const scales = dimensionScales({ ...prior, counts: prior.weights });
    floorVariances({ means, variances }, scales, settings.varianceFloor, context);
  }
  return { kind: 'gmm', weights, means, variances };
}

/**
 * MAP adaptation of `prior`, usually a background model, to the rows of a matrix or the speech frames of a
 * store (Reynolds, Quatieri and Dunn, 2000). The objective is the mean log-likelihood of a frame.
 */
export async function adaptGmm(
  prior: Gmm,
  source: FrameSource,
  options: AdaptOptions = {},
): Promise<EmResult<Gmm>> {
  if (options.relevance !== undefined && options.alpha !== undefined) {
    throw new SonorantError('bad-option', {
      problem: 'Both relevance and alpha are given.',
      remedy: 'Give one.',
    });
  }
  checkGmm(prior, 'prior');
  checkDimensions(dimensionsOf(source), prior.means.cols);
  const settings: Settings = {
    prior,
    relevance: checkNumber('relevance', options.relevance ?? 16, 0),
    alpha: options.alpha === undefined ? undefined : checkNumber('alpha', options.alpha, 0, 1),
    update: parametersToUpdate(options.update ?? ['means']),
    varianceFloor: checkNumber('varianceFloor', options.varianceFloor ?? DEFAULT_VARIANCE_FLOOR, 0),
  };
  return trainOnDevice(
    {
      ...gmmExpectation,
      settings,
      prepare: (gmm) => prepareGmm(gmm),
      update: (gmm, sums, context) => adapted(momentsOf(sums, gmm.means), settings, context),
    },
    gpuGmmExpectation,
    prior,
    source,
    { ...emOptionsOf(options, 'MAP'), iterations: options.iterations ?? 1 },
  );
}
