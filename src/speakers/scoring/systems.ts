// A scorer with its score normalisation. Commands, tasks and browsers all enroll and score through here.
import { pickRows, toFloat64, toFrames, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import type { Allocate } from '../../core/work/shared-zeros.js';
import {
  cohortStats,
  normaliseScores,
  type CohortStats,
} from '../../evaluation/calibration/score-normalisation.js';
import { addScaled, transpose } from '../../numeric/vectors.js';
import { evidenceAs, stackRows, type Evidence } from '../encoders/evidence.js';
import { prepareScorer, scorerOf, type PreparedScorer, type ScorerModel } from './scorer-models.js';
import type { Probes } from './scorer.js';
import { quadraticTerms } from './statistics-scorers.js';

/** Other speakers, against whom scores are S-normalised. */
export interface Cohort {
  /** A row for each, as the scorer enrolls them. */
  readonly speakers: Matrix<FloatArray>;
  /** Some of their recordings. Absent for cosine scorers, whose speakers serve on both sides. */
  readonly probes?: Probes;
  /** Only this many of the highest cohort scores count, as in adaptive S-norm. By default all do. */
  readonly top?: number;
}

/** One way of scoring. Its scores are S-normalised if it has a cohort. */
export interface System {
  readonly name: string;
  readonly scorer: ScorerModel;
  readonly cohort?: Cohort;
  /**
   * Whether it gives the scorer's own float64 scores. Otherwise rows are float32, which halves a gallery, and linear
   * scores with no cohort lose their quadratic term.
   */
  readonly exact?: boolean;
}

/** Plain data, to share between threads. */
export interface PreparedSystem extends Omit<System, 'scorer'> {
  readonly scorer: PreparedScorer;
}

/** Some speakers as one system holds them: a row each, and how each scores against the cohort. */
export interface Enrolled extends Partial<CohortStats> {
  readonly vectors: Matrix<FloatArray>;
}

/** Some recordings as one system tests them, and how each scores against the cohort. */
export interface Probed {
  readonly evidence: Evidence;
  readonly probes: Probes;
  readonly cohort?: CohortStats;
}

/** Much of an offset's length is noise, and the whole term would favour speakers with short ones instead. */
const QUADRATIC_WEIGHT = 0.5;

export function prepareSystem(system: System, allocate?: Allocate): PreparedSystem {
  return { ...system, scorer: prepareScorer(system.scorer, allocate) };
}

const rounded = (rows: Matrix<FloatArray>, { exact }: PreparedSystem): Matrix<FloatArray> =>
  exact ? toFloat64(rows) : toFrames(rows);

/** Speaker s has rows `starts[s]` up to `starts[s + 1]` of the evidence. */
export function enrollInSystem(system: PreparedSystem, evidence: Evidence, starts: Uint32Array): Enrolled {
  const { cohort } = system;
  const scorer = scorerOf(system.scorer);
  const vectors = rounded(scorer.enroll(evidence, starts), system);
  if (!cohort) return { vectors };
  const scores = scorer.compare(vectors, cohort.probes ?? cohort.speakers);
  const { means, deviations } = cohortStats(scores, { top: cohort.top });
  return { vectors, means, deviations };
}

export function probeInSystem(system: PreparedSystem, evidence: Evidence): Probed {
  const { cohort } = system;
  const scorer = scorerOf(system.scorer);
  const found = scorer.probe(evidence);
  const probes = 'data' in found ? rounded(found, system) : found;
  if (!cohort) return { evidence, probes };
  const scores = transpose(scorer.compare(cohort.speakers, probes));
  return { evidence, probes, cohort: cohortStats(scores, { top: cohort.top }) };
}

/** speakers × recordings. */
export function scoreInSystem(
  { scorer, exact }: PreparedSystem,
  { vectors, means, deviations }: Enrolled,
  { evidence, probes, cohort }: Probed,
): Matrix {
  const scores = scorerOf(scorer).compare(vectors, probes);
  if (cohort && means && deviations)
    return normaliseScores(scores, { speakers: { means, deviations }, utterances: cohort });
  if (!exact && scorer.method === 'linear') {
    const { statistics } = evidenceAs('statistics', evidence);
    addScaled(scores.data, quadraticTerms(scorer.ubm, vectors, statistics).data, -QUADRATIC_WEIGHT);
  }
  return scores;
}

export function pickEnrolled({ vectors, means, deviations }: Enrolled, rows: ArrayLike<number>): Enrolled {
  const pick = (values?: Float64Array): Float64Array | undefined =>
    values && Float64Array.from(rows, (row) => values[row]);
  return { vectors: pickRows(vectors, rows), means: pick(means), deviations: pick(deviations) };
}

/** Several lists of speakers as one. Each list has an entry for each system. */
export function joinEnrolled(lists: readonly (readonly Enrolled[])[]): Enrolled[] {
  if (lists.length === 1) return [...lists[0]];
  return lists[0].map((first, system) => {
    const parts = lists.map((list) => list[system]);
    const join = (name: keyof CohortStats): Float64Array | undefined =>
      first[name] && Float64Array.from(parts.flatMap((part) => Array.from(part[name] ?? [])));
    const stacked = stackRows(parts.map((part) => part.vectors));
    const vectors = first.vectors.data instanceof Float32Array ? toFrames(stacked) : stacked;
    return { vectors, means: join('means'), deviations: join('deviations') };
  });
}
