import { SonorantError } from '../../core/errors.js';
import { rowRange, type Matrix } from '../../core/arrays/matrix.js';
import { checkChoice } from '../../core/options.js';
import { counted } from '../../core/text/text.js';
import { plus, scaled } from '../../numeric/combine.js';
import { symmetricEigen } from '../../numeric/eigen.js';
import { multiply } from '../../numeric/multiply.js';
import { sum } from '../../numeric/vectors.js';
import { supportedRank } from '../factors/starting-loadings.js';
import { joinGroups, type Groups } from '../groups.js';
import { checkSpeakers, itemsBySpeaker, type SpeakerLabels } from '../speaker-labels.js';
import { betweenScatter, scatterOf, weightedMean, type Scatter } from './scatter.js';
import { regularised, type ShrinkageOptions } from './shrinkage.js';
import type { TransformStep, VectorTransform } from './transform.js';
import { openVectors, type OpenVectors, type VectorSource } from './vector-source.js';

export const TRANSFORM_NAMES = ['centre', 'whiten', 'lda', 'wccn', 'length'] as const;

/** Whitening, LDA and WCCN also centre. */
export type TransformName = (typeof TRANSFORM_NAMES)[number];

export interface TransformOptions extends ShrinkageOptions {
  /** Each is fitted on what the earlier ones give, such as `['whiten', 'length', 'wccn']`. */
  readonly steps: readonly TransformName[];
  /** For LDA and WCCN. `speaker` by default. */
  readonly speakers?: SpeakerLabels;
  /** How many dimensions LDA keeps. By default all that separate the speakers: at most their number less one. */
  readonly dimensions?: number;
  /** Whether whitening, LDA and WCCN also subtract the mean. Yes by default. bob's WCCN does not. */
  readonly centre?: boolean;
}

const UNLABELLED_GROUP = 1024;

/** Any grouping gives the total scatter. */
function anyGroups({ items, hasVector, store }: OpenVectors): Groups {
  const rows = Uint32Array.from(items).filter(hasVector);
  if (rows.length < 2) {
    const problem = `There ${rows.length === 1 ? 'is one vector' : 'are no vectors'}.`;
    throw new SonorantError('bad-data', { where: store?.path, problem, remedy: 'Give at least two.' });
  }
  const length = Math.ceil(rows.length / UNLABELLED_GROUP);
  return joinGroups(
    Array.from({ length }, (_, g) => rows.subarray(g * UNLABELLED_GROUP, (g + 1) * UNLABELLED_GROUP)),
  );
}

function speakerGroups(name: 'lda' | 'wccn', source: OpenVectors, options: TransformOptions): Groups {
  const speakers = itemsBySpeaker(source, options.speakers, source.hasVector, options);
  checkSpeakers(name.toUpperCase(), speakers, name === 'lda' ? 2 : 1);
  return joinGroups(speakers);
}

function fitMatrix(
  name: 'whiten' | 'lda' | 'wccn',
  scatter: Scatter,
  mean: Float64Array,
  options: TransformOptions,
): Matrix {
  const [count, groups] = [sum(scatter.counts), scatter.counts.length];
  if (name === 'whiten') {
    const total = scaled(plus(scatter.within, betweenScatter(scatter, mean)), 1 / count);
    return regularised(total, count - 1, 'covariance', options).factor.inverseLower;
  }
  const within = scaled(scatter.within, 1 / count);
  const whitener = regularised(within, count - groups, 'within-speaker covariance', options).factor
    .inverseLower;
  if (name === 'wccn') return whitener;
  const most = Math.min(mean.length, groups - 1);
  const reason = `${counted(groups, 'speaker')} in ${counted(mean.length, 'dimension')}`;
  const kept = supportedRank('dimensions', options.dimensions ?? most, most, reason, options);
  const between = multiply(multiply(whitener, betweenScatter(scatter, mean)), whitener, { transposeB: true });
  return multiply(rowRange(symmetricEigen(between).vectors, 0, kept), whitener);
}

/**
 * Fits a chain of centring, whitening, LDA, WCCN and length normalisation, with one pass over the vectors for
 * each step that needs one. After whitening the covariance is the identity; after LDA or WCCN, the pooled
 * within-speaker covariance is.
 *
 * @example
 * ```ts
 * import { fitTransform, saveModel } from 'sonorant/models';
 * import { openStore } from 'sonorant/store';
 *
 * saveModel('lda.safetensors', await fitTransform(openStore('ivectors'), { steps: ['lda', 'length'] }));
 * ```
 */
export async function fitTransform(
  source: VectorSource,
  options: TransformOptions,
): Promise<VectorTransform> {
  const names = Array.from(options.steps ?? [undefined], (name) =>
    checkChoice('A step', name, TRANSFORM_NAMES),
  );
  if (options.dimensions !== undefined && !names.includes('lda')) {
    throw new SonorantError('bad-option', {
      problem: 'dimensions is for LDA, which is not a step.',
      remedy: 'Add lda to the steps.',
    });
  }
  const vectors = openVectors(source, options);
  const steps: TransformStep[] = [];
  for (const name of names) {
    if (name === 'length') {
      steps.push({ type: 'length' });
      continue;
    }
    const groups =
      name === 'lda' || name === 'wccn' ? speakerGroups(name, vectors, options) : anyGroups(vectors);
    const scatter = await scatterOf(vectors, groups, { kind: 'transform', steps }, options);
    const mean = weightedMean(scatter.means, scatter.counts);
    steps.push({
      type: 'affine',
      mean: name === 'centre' || options.centre !== false ? mean : new Float64Array(mean.length),
      ...(name !== 'centre' && { matrix: fitMatrix(name, scatter, mean, options) }),
    });
  }
  return { kind: 'transform', steps };
}
