// Speakers as rows of matrices, so that scoring them all is one product for each system.
import { pickRows, rowOf, zeroMatrix, type Matrix } from '../../core/arrays/matrix.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import { speakerSums } from '../../models/jfa/linear-scoring.js';
import { dot, sum } from '../../numeric/vectors.js';
import { evidenceAs, stackRows, type Evidence } from '../encoders/evidence.js';
import { warpStatistics } from '../encoders/warp-statistics.js';
import { joinBands, mapBands, type Banded } from './bands.js';
import { enrollAll, fusedScores, probeAll, type Chain } from './chain.js';
import type { EnrollmentEvidence } from './gather-evidence.js';
import { joinEnrolled, pickEnrolled, type Enrolled, type Probed } from './systems.js';

/** Signs that an enrollment holds much besides a voice, which a stranger on the same channel would share. */
export const CONDITIONS = [
  /** How its recordings score against their own warped copies. */
  'selfScore',
  /** The largest part that one Gaussian has in its offset from the UBM, as a tone or a cut-off band gives. */
  'concentration',
  /** How much less its loudness varies than the UBM's does, as noise and echo make it: a log ratio of variances. */
  'flatness',
] as const;

export interface PackedBand {
  /** For each system. */
  readonly enrolled: readonly Enrolled[];
  /** The rest is there only for decisions. This is the same for each warped copy. */
  readonly warped?: readonly (readonly Enrolled[])[];
  /** speakers × CONDITIONS, where there are warped copies. */
  readonly conditions?: Matrix;
}

export type PackedSpeakers = Banded<PackedBand>;

/** Frames at which a component's offset is trusted half way. */
const RELEVANCE = 4;
/** Thresholds were fitted on mixtures of this size. In a smaller one, each component has a larger share by nature. */
const USUAL_COMPONENTS = 32;

function varianceOf(values: Float64Array, weights: Float64Array): number {
  const mean = dot(values, weights);
  return dot(
    values.map((value) => (value - mean) ** 2),
    weights,
  );
}

/** Concentration and flatness. The first feature is the frame's energy. */
function mixtureConditions(
  { weights, means, variances }: Gmm,
  counts: Float64Array,
  sums: Float64Array,
): number[] {
  const { cols } = means;
  const frames = sum(counts) || 1;
  const shares = counts.map((count) => count / frames);
  const parts = shares.map((share, c) => {
    let part = 0;
    for (let at = c * cols; at < (c + 1) * cols; at++) part += (sums[at] * sums[at]) / variances.data[at];
    return (share * part) / (counts[c] + RELEVANCE) ** 2;
  });
  const usual = varianceOf(
    weights.map((_, c) => means.data[c * cols]),
    weights,
  );
  const own = varianceOf(
    shares.map((_, c) => means.data[c * cols] + sums[c * cols] / (counts[c] + RELEVANCE)),
    shares,
  );
  const floor = 1e-3 * variances.data[0];
  const concentration = (Math.max(...parts) / cols) * Math.min(1, weights.length / USUAL_COMPONENTS);
  return [concentration, Math.log((usual + floor) / (own + floor))];
}

function warpedEvidence(
  { branches }: Chain,
  { evidence, warped = [] }: EnrollmentEvidence,
): readonly (readonly Evidence[])[] {
  const mixtures = branches.flatMap(({ mixture }) => mixture ?? []);
  if (mixtures.length === 0) return warped;
  return mixtures[0].warps.map((_, copy) =>
    mixtures.map(({ warps }, i) => ({
      kind: 'statistics',
      statistics: warpStatistics(evidenceAs('statistics', evidence[i]).statistics, warps[copy]),
    })),
  );
}

/** Enrolled speakers keep no frames, so that their scores as probes are the same wherever they come from. */
export const withoutFrames = (evidence: readonly Evidence[]): Evidence[] =>
  evidence.map((one) => ({ ...one, frames: undefined }));

function conditionsOf(
  chain: Chain,
  { evidence, starts }: EnrollmentEvidence,
  warped: readonly (readonly Enrolled[])[],
  probed: readonly Probed[] = probeAll(chain, withoutFrames(evidence)),
): Matrix {
  const conditions = zeroMatrix(starts.length - 1, CONDITIONS.length);
  for (const scores of warped.map((copy) => fusedScores(chain, copy, probed))) {
    for (let s = 0; s < conditions.rows; s++) {
      const own = rowOf(scores, s).subarray(starts[s], starts[s + 1]);
      rowOf(conditions, s)[0] += sum(own) / own.length / warped.length;
    }
  }
  chain.branches.forEach(({ mixture }, i) => {
    if (!mixture) return;
    const { zeroth, first } = speakerSums(evidenceAs('statistics', evidence[i]).statistics, starts);
    for (let s = 0; s < conditions.rows; s++) {
      mixtureConditions(mixture.ubm, rowOf(zeroth, s), rowOf(first, s)).forEach(
        (value, k) => (rowOf(conditions, s)[1 + k] += value / chain.branches.length),
      );
    }
  });
  return conditions;
}

/** `probed` is their recordings as probes, if those are at hand. */
export function packSpeakers(
  chain: Chain,
  speakers: Banded<EnrollmentEvidence>,
  forDecisions: boolean,
  probed?: Banded<readonly Probed[]>,
): PackedSpeakers {
  return mapBands(speakers, (band) => {
    const enrolled = enrollAll(chain, band.evidence, band.starts);
    const warped = (forDecisions ? warpedEvidence(chain, band) : []).map((copy) =>
      enrollAll(chain, copy, band.starts),
    );
    return warped.length > 0
      ? {
          enrolled,
          warped,
          conditions: conditionsOf(chain, band, warped, probed?.[band === speakers.own ? 'own' : 'narrow']),
        }
      : { enrolled };
  });
}

export function joinPacked(parts: readonly PackedSpeakers[]): PackedSpeakers {
  return joinBands(parts, (bands) => {
    const enrolled = joinEnrolled(bands.map((band) => band.enrolled));
    const full = bands.filter((band): band is Required<PackedBand> => band.warped !== undefined);
    if (full.length < bands.length) return { enrolled };
    const warped = full[0].warped.map((_, copy) => joinEnrolled(full.map((band) => band.warped[copy])));
    return { enrolled, warped, conditions: stackRows(full.map((band) => band.conditions)) };
  });
}

export function pickPacked(speakers: PackedSpeakers, rows: ArrayLike<number>): PackedSpeakers {
  const pick = (systems: readonly Enrolled[]): Enrolled[] =>
    systems.map((system) => pickEnrolled(system, rows));
  const { isNarrow } = speakers;
  return {
    ...mapBands(speakers, ({ enrolled, warped, conditions }) => ({
      enrolled: pick(enrolled),
      warped: warped?.map(pick),
      conditions: conditions && pickRows(conditions, rows),
    })),
    isNarrow: isNarrow && Uint8Array.from(rows, (row) => isNarrow[row]),
  };
}
