// The scorers of Baum-Welch statistics.
import { rowOf, toFloat64, zeroMatrix, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import { applyTransform, withLength, type VectorTransform } from '../../models/backend/transform.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import { gmmLikelihoodRatios } from '../../models/gmm/likelihood-ratio.js';
import { sumGroups } from '../../models/groups.js';
import { extractIvectors, type PreparedIvectors } from '../../models/ivector/ivector.js';
import type { PreparedJfa } from '../../models/jfa/jfa.js';
import { enrollOffsets, speakerSums, testVectors } from '../../models/jfa/linear-scoring.js';
import type { BaumWelchStatistics } from '../../models/statistics/statistics.js';
import { sideBySide } from '../../numeric/combine.js';
import { multiply } from '../../numeric/multiply.js';
import { scaleCells } from '../../numeric/scaled-rows.js';
import { addScaled, dot, sum } from '../../numeric/vectors.js';
import { evidenceAs, type Evidence } from '../encoders/evidence.js';
import { dotProducts, type Scorer } from './scorer.js';

const statisticsOf = (evidence: Evidence): BaumWelchStatistics =>
  evidenceAs('statistics', evidence).statistics;

/** A speaker's offset from the UBM times a recording's gradient: GMM, ISV or JFA, as Glembek et al. (2009). */
export function linearScorer(model: PreparedJfa): Scorer {
  return {
    enroll(evidence, starts) {
      const speakers = Array.from(starts.subarray(1), (end, s) =>
        Array.from({ length: end - starts[s] }, (_, i) => starts[s] + i),
      );
      return enrollOffsets(model, statisticsOf(evidence), { speakers }).offsets;
    },
    probe: (evidence) => testVectors(model, statisticsOf(evidence)),
    compare: dotProducts,
  };
}

/** The log-likelihood ratio of the adapted GMM and the UBM, frame by frame. */
export function likelihoodRatioScorer(model: PreparedJfa, ubm: Gmm): Scorer {
  return {
    ...linearScorer(model),
    // An enrollment keeps no frames. With each frame held to its components in the UBM, statistics give the ratio too.
    probe: (evidence) =>
      evidenceAs('statistics', evidence).frames ??
      sideBySide(testVectors(model, statisticsOf(evidence)), sharesOf(statisticsOf(evidence))),
    compare(speakers, probes) {
      if ('data' in probes) {
        const lengths = halfLengths(ubm, speakers);
        const rows = sideBySide(toFloat64(speakers), {
          ...lengths,
          data: lengths.data.map((length) => -length),
        });
        return dotProducts(rows, toFloat64(probes));
      }
      const adapted = Array.from({ length: speakers.rows }, (_, s): Gmm => {
        const offset = rowOf(speakers, s);
        return { ...ubm, means: { ...ubm.means, data: ubm.means.data.map((mean, at) => mean + offset[at]) } };
      });
      return gmmLikelihoodRatios(adapted, ubm, probes);
    },
  };
}

function cosineScorer(vectorsOf: (statistics: BaumWelchStatistics) => Matrix): Scorer {
  const probe = (evidence: Evidence): Matrix => withLength(vectorsOf(statisticsOf(evidence)), 1);
  return {
    enroll: (evidence, starts) => withLength(sumGroups(probe(evidence), starts), 1),
    probe,
    compare: dotProducts,
  };
}

// Scaling by 1 / sqrt(variance × (count + 1)) gives every element about the same noise.
function supervectors(model: PreparedJfa, statistics: BaumWelchStatistics): Matrix {
  const vectors = testVectors(model, statistics);
  const [scales, deviations] = [new Float64Array(statistics.zeroth.data), model.precisions.slice()];
  for (let part = 0; part < scales.length; part++) scales[part] = 1 / Math.sqrt(scales[part] + 1);
  for (let at = 0; at < deviations.length; at++) deviations[at] = 1 / Math.sqrt(deviations[at]);
  scaleCells(vectors.data, vectors.data, scales, deviations);
  return vectors;
}

/** The cosine of supervectors from which ISV has removed the channel. */
export function supervectorScorer(model: PreparedJfa): Scorer {
  return cosineScorer((statistics) => supervectors(model, statistics));
}

/** The cosine of transformed i-vectors. */
export function ivectorScorer(model: PreparedIvectors, transform: VectorTransform): Scorer {
  return cosineScorer((statistics) => applyTransform(transform, extractIvectors(model, statistics)));
}

/**
 * Linear scoring of relevance MAP where the covariances are not diagonal. `precisions` has each component's Σ⁻¹;
 * without them, as for k-means, Σ is the identity. The statistics must be centred.
 */
export function mapScorer(relevance: number, precisions?: readonly Matrix[]): Scorer {
  return {
    enroll(evidence, starts) {
      const { zeroth, first } = speakerSums(statisticsOf(evidence), starts);
      const dimensions = first.cols / zeroth.cols;
      return {
        ...first,
        data: first.data.map((value, at) => value / (zeroth.data[Math.floor(at / dimensions)] + relevance)),
      };
    },
    probe(evidence) {
      const { zeroth, first } = statisticsOf(evidence);
      const dimensions = first.cols / zeroth.cols;
      const gradients = zeroMatrix(first.rows, first.cols);
      for (let row = 0; row < first.rows; row++) {
        const [sums, gradient, frames] = [
          rowOf(first, row),
          rowOf(gradients, row),
          sum(rowOf(zeroth, row)) || 1,
        ];
        for (let c = 0, at = 0; c < zeroth.cols; c++) {
          const own = sums.subarray(at, at + dimensions);
          for (let d = 0; d < dimensions; d++)
            gradient[at++] = (precisions ? dot(rowOf(precisions[c], d), own) : own[d]) / frames;
        }
      }
      return gradients;
    },
    compare: dotProducts,
  };
}

/** speakers × components: ½ offset_cᵀ Σ_c⁻¹ offset_c. */
function halfLengths(ubm: Gmm, offsets: Matrix<FloatArray>): Matrix {
  const { rows: components, cols: dimensions, data: variances } = ubm.variances;
  const lengths = zeroMatrix(offsets.rows, components);
  for (let cell = 0; cell < offsets.data.length; cell++)
    lengths.data[Math.floor(cell / dimensions)] +=
      offsets.data[cell] ** 2 / variances[cell % offsets.cols] / 2;
  return lengths;
}

/** recordings × components: N_c / frames. */
function sharesOf({ zeroth }: BaumWelchStatistics): Matrix {
  const shares = zeroMatrix(zeroth.rows, zeroth.cols);
  for (let row = 0; row < zeroth.rows; row++) {
    const counts = rowOf(zeroth, row);
    addScaled(rowOf(shares, row), counts, 1 / (sum(counts) || 1));
  }
  return shares;
}

/**
 * speakers × recordings: the term of the log-likelihood ratio that linear scoring drops. Without it, or a cohort to
 * stand in for it, speakers with long offsets win.
 */
export function quadraticTerms(
  ubm: Gmm,
  offsets: Matrix<FloatArray>,
  statistics: BaumWelchStatistics,
): Matrix {
  return multiply(halfLengths(ubm, offsets), sharesOf(statistics), { transposeB: true });
}
