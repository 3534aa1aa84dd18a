// The ways of comparing speakers with recordings, behind one interface.
import { rowOf, toFrames, zeroMatrix, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import type { Allocate } from '../../core/work/shared-zeros.js';
import { applyTransform, withLength, type VectorTransform } from '../../models/backend/transform.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import { gmmLikelihoodRatios } from '../../models/gmm/likelihood-ratio.js';
import { sumGroups } from '../../models/groups.js';
import {
  extractIvectors,
  preparedIvectors,
  type IvectorExtractor,
  type PreparedIvectors,
} from '../../models/ivector/ivector.js';
import { prepareJfa, type Isv, type Jfa, type PreparedJfa } from '../../models/jfa/jfa.js';
import { enrollOffsets, testVectors } from '../../models/jfa/linear-scoring.js';
import type { BaumWelchStatistics } from '../../models/statistics/statistics.js';
import { multiply } from '../../numeric/multiply.js';
import { addScaled, sum } from '../../numeric/vectors.js';

/** With `Ready` true, the models are prepared for use. */
export type Scorer<Ready = false> =
  /** A speaker's offset from the UBM times a recording's gradient: GMM, ISV or JFA, as Glembek et al. (2009). */
  | { readonly method: 'linear'; readonly model: Ready extends true ? PreparedJfa : Isv | Jfa }
  /** The log-likelihood ratio of the adapted GMM and the UBM, frame by frame. */
  | { readonly method: 'llr'; readonly model: Ready extends true ? PreparedJfa : Isv }
  /** The cosine of supervectors from which ISV has removed the channel. */
  | { readonly method: 'supervector'; readonly model: Ready extends true ? PreparedJfa : Isv }
  /** The cosine of transformed i-vectors. */
  | {
      readonly method: 'ivector';
      readonly model: Ready extends true ? PreparedIvectors : IvectorExtractor;
      readonly transform: VectorTransform;
    };

/** Recordings as a scorer compares them: a row for each, or for `llr` the frames of each. */
export type Probes = Frames | readonly Frames[];

/** Some recordings, as one stream sees them. */
export interface Observed {
  readonly frames: readonly Frames[];
  readonly statistics: BaumWelchStatistics;
}

export function prepareScorer(scorer: Scorer, allocate?: Allocate): Scorer<true> {
  return scorer.method === 'ivector'
    ? { ...scorer, model: preparedIvectors(scorer.model, allocate) }
    : { ...scorer, model: prepareJfa(scorer.model, allocate) };
}

export function isCosine({ method }: Pick<Scorer, 'method'>): boolean {
  return method === 'supervector' || method === 'ivector';
}

// Scaling by 1 / sqrt(variance × (count + 1)) gives every element about the same noise.
function supervectors(model: PreparedJfa, statistics: BaumWelchStatistics): Matrix {
  const vectors = testVectors(model, statistics);
  const { data: counts, cols: components } = statistics.zeroth;
  const dimensions = vectors.cols / components;
  const deviations = model.precisions.map((precision) => 1 / Math.sqrt(precision));
  for (let part = 0, cell = 0; part < counts.length; part++) {
    const scale = 1 / Math.sqrt(counts[part] + 1);
    for (let d = 0, at = cell % vectors.cols; d < dimensions; d++)
      vectors.data[cell++] *= scale * deviations[at++];
  }
  return vectors;
}

function vectorsOf(scorer: Scorer<true>, statistics: BaumWelchStatistics): Matrix {
  if (scorer.method === 'ivector')
    return withLength(applyTransform(scorer.transform, extractIvectors(scorer.model, statistics)), 1);
  if (scorer.method === 'supervector') return withLength(supervectors(scorer.model, statistics), 1);
  return testVectors(scorer.model, statistics);
}

export function probesOf(scorer: Scorer<true>, { frames, statistics }: Observed): Probes {
  return scorer.method === 'llr' ? frames : toFrames(vectorsOf(scorer, statistics));
}

/** A row for each speaker, whose recordings are rows `starts[s]` up to `starts[s + 1]` of the statistics. */
export function speakerVectors(
  scorer: Scorer<true>,
  statistics: BaumWelchStatistics,
  starts: Uint32Array,
): Frames {
  if (scorer.method === 'ivector' || scorer.method === 'supervector')
    return toFrames(withLength(sumGroups(vectorsOf(scorer, statistics), starts), 1));
  const speakers = Array.from(starts.subarray(1), (end, s) =>
    Array.from({ length: end - starts[s] }, (_, i) => starts[s] + i),
  );
  return toFrames(enrollOffsets(scorer.model, statistics, { speakers }).offsets);
}

/**
 * speakers × recordings: ½ Σ_c (N_c / frames) · offset_cᵀ Σ_c⁻¹ offset_c, the term of the log-likelihood ratio that
 * linear scoring drops. Without it, or a cohort to stand in for it, speakers with long offsets win.
 */
export function quadraticTerms(ubm: Gmm, offsets: Frames, { zeroth }: BaumWelchStatistics): Matrix {
  const { rows: components, cols: dimensions, data: variances } = ubm.variances;
  const lengths = zeroMatrix(offsets.rows, components);
  for (let cell = 0; cell < offsets.data.length; cell++)
    lengths.data[Math.floor(cell / dimensions)] +=
      offsets.data[cell] ** 2 / variances[cell % offsets.cols] / 2;
  const shares = zeroMatrix(zeroth.rows, components);
  for (let row = 0; row < zeroth.rows; row++) {
    const counts = rowOf(zeroth, row);
    addScaled(rowOf(shares, row), counts, 1 / (sum(counts) || 1));
  }
  return multiply(lengths, shares, { transposeB: true });
}

/** speakers × probes. */
export function compare(ubm: Gmm, speakers: Frames, probes: Probes): Matrix<ArrayLike<number>> {
  if ('data' in probes) return multiply(speakers, probes, { transposeB: true });
  const adapted = Array.from({ length: speakers.rows }, (_, s): Gmm => {
    const offset = rowOf(speakers, s);
    return { ...ubm, means: { ...ubm.means, data: ubm.means.data.map((mean, at) => mean + offset[at]) } };
  });
  return gmmLikelihoodRatios(adapted, ubm, probes);
}
