import { SonorantError } from '../../core/errors.js';
import { checkFinite, checkShape, zeroMatrix, type Matrix } from '../../core/arrays/matrix.js';
import { checkInteger } from '../../core/options.js';
import type { TrialPairs } from '../trials/trials.js';

/** How each of some speakers, or each of some utterances, scores against a cohort of impostors. */
export interface CohortStats {
  readonly means: Float64Array;
  readonly deviations: Float64Array;
}

export interface CohortOptions {
  /** Use only each row's highest scores, as adaptive S-norm does. Default: all. */
  readonly top?: number;
  /** The speaker of each row and of each cohort entry. A row ignores entries of its own speaker. */
  readonly exclude?: {
    readonly rows: ArrayLike<string | number>;
    readonly cohort: ArrayLike<string | number>;
  };
}

/** Which sides to normalise: speakers alone is Z-norm, utterances alone is T-norm, and both is S-norm. */
export interface NormalisationStats {
  readonly speakers?: CohortStats;
  readonly utterances?: CohortStats;
}

/** A deviation this small beside the mean is rounding error. */
const FLAT = 1e-12;

function checkLength(what: string, given: number, wanted: number): void {
  if (given === wanted) return;
  throw new SonorantError('bad-data', {
    problem: `There are ${given} ${what}, but the scores call for ${wanted}.`,
    remedy: 'Give one for each, in the order of the scores.',
  });
}

/**
 * The mean and (population) deviation of each row of an items × cohort score matrix. They depend on that row
 * alone, so a speaker's can be stored at enrollment. A row with no spread gets a deviation of 1 and is counted
 * in `flatRows`; with no usable entry, its mean is 0 too.
 */
export function cohortStats(
  cohortScores: Matrix<ArrayLike<number>>,
  { top, exclude }: CohortOptions = {},
): CohortStats & { readonly flatRows: number } {
  checkShape(cohortScores, 'cohort scores');
  checkFinite(cohortScores, 'cohort scores');
  const { rows, cols, data } = cohortScores;
  const most = top === undefined ? cols : checkInteger('top', top, 2);
  if (exclude) {
    checkLength('speakers of rows', exclude.rows.length, rows);
    checkLength('speakers of cohort entries', exclude.cohort.length, cols);
  }
  const means = new Float64Array(rows);
  const deviations = new Float64Array(rows);
  const usable = new Float64Array(cols);
  let flatRows = 0;
  for (let row = 0; row < rows; row++) {
    let count = 0;
    for (let col = 0; col < cols; col++) {
      if (!exclude || exclude.rows[row] !== exclude.cohort[col]) usable[count++] = data[row * cols + col];
    }
    const kept = count > most ? usable.subarray(0, count).sort().subarray(-most) : usable.subarray(0, count);
    let sum = 0;
    for (let i = 0; i < kept.length; i++) sum += kept[i];
    const mean = sum / Math.max(kept.length, 1);
    let squares = 0;
    for (let i = 0; i < kept.length; i++) squares += (kept[i] - mean) ** 2;
    const deviation = Math.sqrt(squares / Math.max(kept.length, 1));
    const flat = deviation <= FLAT * Math.abs(mean);
    means[row] = mean;
    deviations[row] = flat ? 1 : deviation;
    if (flat) flatRows++;
  }
  return { means, deviations, flatRows };
}

function normaliser(
  { speakers, utterances }: NormalisationStats,
  rows: number,
  cols: number,
): (score: number, speaker: number, utterance: number) => number {
  if (speakers) checkLength('cohort means for speakers', speakers.means.length, rows);
  if (utterances) checkLength('cohort means for utterances', utterances.means.length, cols);
  if (!speakers && !utterances) return (score) => score;
  const share = speakers && utterances ? 0.5 : 1;
  return (score, speaker, utterance) => {
    const z = speakers ? (score - speakers.means[speaker]) / speakers.deviations[speaker] : 0;
    const t = utterances ? (score - utterances.means[utterance]) / utterances.deviations[utterance] : 0;
    return share * (z + t);
  };
}

/**
 * Z-, T- or S-norm of a speakers × utterances matrix: (score - mean) / deviation, averaged over the sides
 * given. With statistics made under `top`, S-norm is adaptive S-norm (AS-norm1 of Matějka et al., 2017).
 */
export function normaliseScores(scores: Matrix<ArrayLike<number>>, stats: NormalisationStats): Matrix {
  checkShape(scores, 'scores');
  const { rows, cols, data } = scores;
  const normalise = normaliser(stats, rows, cols);
  const result = zeroMatrix(rows, cols);
  for (let row = 0, i = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++, i++) result.data[i] = normalise(data[i], row, col);
  }
  return result;
}

/** `normaliseScores` for a list of trials, where a whole matrix would be too large. */
export function normaliseTrialScores(
  trials: TrialPairs & { readonly scores: Float64Array },
  stats: NormalisationStats,
): Float64Array {
  const normalise = normaliser(stats, trials.speakers.length, trials.utterances.length);
  return trials.scores.map((score, i) => normalise(score, trials.speakerIndex[i], trials.utteranceIndex[i]));
}
