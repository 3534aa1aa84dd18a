// Enrolment and scoring within one stream. Commands, tasks and browsers all come through here.
import { pickRows, toFloat64, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import {
  cohortStats,
  normaliseScores,
  type CohortStats,
} from '../../evaluation/calibration/score-normalisation.js';
import { joinFrames } from '../../features/frame-blocks.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import { preparedOnce } from '../../models/prepared-once.js';
import { computeStatistics, type BaumWelchStatistics } from '../../models/statistics/statistics.js';
import { prepareUbm, type PreparedUbm } from '../../models/statistics/ubm.js';
import { addScaled, transpose } from '../../numeric/vectors.js';
import type { Cohort, Branch } from '../recogniser-model.js';
import {
  compare,
  prepareScorer,
  probesOf,
  quadraticTerms,
  speakerVectors,
  type Observed,
  type Scorer,
} from './scorers.js';

/** Much of an offset's length is noise, and the whole term would favour speakers with short ones instead. */
const QUADRATIC_WEIGHT = 0.5;

/** Plain data, to share between threads. */
export interface PreparedBranch {
  readonly ubm: Gmm;
  readonly preparedUbm: PreparedUbm;
  readonly systems: readonly { readonly scorer: Scorer<true>; readonly cohort?: Cohort }[];
}

/** Some speakers as one system holds them: a row each, and how each scores against the cohort. */
export interface Enrolled extends Partial<CohortStats> {
  readonly vectors: Frames;
}

export const prepareBranch = preparedOnce<Branch, PreparedBranch>(({ ubm, systems }, allocate) => ({
  ubm,
  preparedUbm: prepareUbm(ubm),
  systems: systems.map(({ scorer, cohort }) => ({ scorer: prepareScorer(scorer, allocate), cohort })),
}));

/** `frames` holds each recording's speech frames. */
export function observe(stream: PreparedBranch, frames: readonly Frames[]): Observed {
  return { frames, statistics: computeStatistics(stream.preparedUbm, frames) };
}

/** For each system. Speaker s has rows `starts[s]` up to `starts[s + 1]` of the statistics. */
export function enrollInBranch(
  { ubm, systems }: PreparedBranch,
  statistics: BaumWelchStatistics,
  starts: Uint32Array,
): Enrolled[] {
  return systems.map(({ scorer, cohort }) => {
    const vectors = speakerVectors(scorer, statistics, starts);
    if (!cohort) return { vectors };
    const { means, deviations } = cohortStats(compare(ubm, vectors, cohort.probes ?? cohort.speakers));
    return { vectors, means, deviations };
  });
}

/** For each system, speakers × recordings. */
export function scoreInBranch(
  { ubm, systems }: PreparedBranch,
  enrolled: readonly Enrolled[],
  observed: Observed,
): Matrix[] {
  return systems.map(({ scorer, cohort }, system) => {
    const { vectors, means, deviations } = enrolled[system];
    const probes = probesOf(scorer, observed);
    const scores = toFloat64(compare(ubm, vectors, probes));
    if (!cohort && scorer.method === 'linear')
      addScaled(scores.data, quadraticTerms(ubm, vectors, observed.statistics).data, -QUADRATIC_WEIGHT);
    if (!cohort || !means || !deviations) return scores;
    const utterances = cohortStats(transpose(toFloat64(compare(ubm, cohort.speakers, probes))));
    return normaliseScores(scores, { speakers: { means, deviations }, utterances });
  });
}

export function pickEnrolled({ vectors, means, deviations }: Enrolled, rows: readonly number[]): Enrolled {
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
    const vectors = joinFrames(parts.map((part) => part.vectors));
    return { vectors, means: join('means'), deviations: join('deviations') };
  });
}
