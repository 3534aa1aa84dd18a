import { SonorantError } from '../../core/errors.js';
import { checkNumber } from '../../core/options.js';
import { counted, listSome } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { matchRecordings } from '../../corpus/turns/match-recordings.js';
import type { ScoredRegion } from '../../corpus/turns/rttm.js';
import { checkTurns, groupBy, type Turn } from '../../corpus/turns/turn.js';
import { sum } from '../../numeric/vectors.js';
import { compareTurns, type Comparison, type ErrorSeconds } from './compare-turns.js';

export interface EvaluateTurnsOptions extends Pick<WorkOptions, 'onEvent'> {
  /** Seconds on each side of every reference boundary that are not scored. Default 0. */
  readonly collar?: number;
  /** Leaves out the times at which the reference has several speakers. */
  readonly skipOverlap?: boolean;
  /** The only regions to score, as `readUem` gives them. By default all of each reference recording. */
  readonly uem?: readonly ScoredRegion[];
}

/** Fractions of the reference's speech. Where it has none, any false alarm counts as 1. */
export interface DiarisationError {
  /** The sum of the next three. */
  readonly der: number;
  readonly missed: number;
  readonly falseAlarm: number;
  readonly confusion: number;
  /** The mean over reference speakers of 1 − intersection / union with their match. */
  readonly jer: number;
  readonly seconds: ErrorSeconds;
}

/** One recording's errors, as fractions of its reference's speech. */
export interface RecordingError extends DiarisationError {
  readonly recording: string;
  readonly referenceSpeakers: number;
  readonly hypothesisSpeakers: number;
  /** The pairing of speakers that shares the most time. */
  readonly matches: readonly { readonly reference: string; readonly hypothesis: string }[];
}

/** The errors of all recordings together, as fractions of the reference's speech. */
export interface TurnsEvaluation extends DiarisationError {
  readonly collar: number;
  readonly skipOverlap: boolean;
  /** How many recordings have as many speakers as their reference. */
  readonly rightSpeakerCount: number;
  readonly recordings: readonly RecordingError[];
}

function ratesOf(comparisons: readonly Comparison[]): DiarisationError {
  const [speech, missed, falseAlarm, confusion] = (
    ['speech', 'missed', 'falseAlarm', 'confusion'] as const
  ).map((part) => Number(sum(comparisons.map(({ seconds }) => seconds[part])).toFixed(6)));
  const share = (seconds: number): number => (speech > 0 ? seconds / speech : Math.sign(seconds));
  const errors = comparisons.flatMap(({ jaccardErrors }) => jaccardErrors);
  return {
    der: share(missed + falseAlarm + confusion),
    missed: share(missed),
    falseAlarm: share(falseAlarm),
    confusion: share(confusion),
    jer: errors.length > 0 ? sum(errors) / errors.length : share(falseAlarm),
    seconds: { speech, missed, falseAlarm, confusion },
  };
}

const countSpeakers = (turns: readonly Turn[]): number => new Set(turns.map(({ speaker }) => speaker)).size;

/**
 * The diarisation error rate (NIST) and Jaccard error rate (Ryant et al., 2019) of some turns, for each recording
 * and in all. A speaker's own turns that overlap count once, and channels are scored together.
 *
 * @example
 * ```ts
 * import { evaluateTurns } from 'sonorant/evaluation';
 *
 * const reference = [{ recording: 'talk', speaker: 'Anna', start: 0, end: 10 }];
 * const hypothesis = [{ recording: 'talk', speaker: 'speaker1', start: 1, end: 10 }];
 * console.log(evaluateTurns(reference, hypothesis).der); // 0.1
 * ```
 */
export function evaluateTurns(
  reference: readonly Turn[],
  hypothesis: readonly Turn[],
  options: EvaluateTurnsOptions = {},
): TurnsEvaluation {
  const { skipOverlap = false, uem } = options;
  const collar = checkNumber('`collar`', options.collar ?? 0, 0);
  [reference, hypothesis].forEach(checkTurns);
  const truths = groupBy(reference, (turn) => turn.recording);
  // A recording with no speech is in no reference, so only a UEM can ask for it.
  const guessed = new Set(hypothesis.map(({ recording }) => recording));
  const listed = uem?.map(({ recording }) => recording).filter((name) => guessed.has(name)) ?? [];
  const known = [...new Set([...truths.keys(), ...listed])];
  const guesses = matchRecordings(hypothesis, known, ['the hypothesis', 'the reference'], options);
  const regions = uem && matchRecordings(uem, known, ['the UEM', 'the reference'], options);
  const scored = known.filter((name) => regions?.has(name) ?? true);
  const report = (names: readonly string[], text: string): void => {
    if (names.length > 0)
      warn(
        options,
        `${counted(names.length, 'recording')} ${text}: ${listSome(names.map((name) => `"${name}"`))}.`,
      );
  };
  report(
    known.filter((name) => regions && !regions.has(name)),
    'with no region in the UEM went unscored',
  );
  report(
    scored.filter((name) => !guesses.has(name)),
    'with no turn in the hypothesis counted as missed',
  );

  const comparisons: Comparison[] = [];
  const recordings = scored.map((recording) => {
    const [truth, guess] = [truths.get(recording) ?? [], guesses.get(recording) ?? []];
    const comparison = compareTurns(truth, guess, { collar, skipOverlap, regions: regions?.get(recording) });
    comparisons.push(comparison);
    const counts = { referenceSpeakers: countSpeakers(truth), hypothesisSpeakers: countSpeakers(guess) };
    return { recording, ...ratesOf([comparison]), ...counts, matches: comparison.matches };
  });
  const total = ratesOf(comparisons);
  if (total.seconds.speech === 0) {
    throw new SonorantError('bad-data', {
      problem: 'None of the reference is left to score.',
      remedy: 'Check that it has turns, and that `collar` and `uem` leave some of them.',
    });
  }
  const right = recordings.filter((each) => each.referenceSpeakers === each.hypothesisSpeakers);
  return { ...total, collar, skipOverlap, rightSpeakerCount: right.length, recordings };
}
