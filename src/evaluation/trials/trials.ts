import { SonorantError } from '../../core/errors.js';
import { checkShape, type Matrix } from '../../core/arrays/matrix.js';
import { counted } from '../../core/text/text.js';

/** Comparisons, as columns: trial i tests `utterances[utteranceIndex[i]]` against `speakers[speakerIndex[i]]`. */
export interface TrialPairs {
  /** The enrolled side: speakers or, in a list such as VoxCeleb's, the recordings that stand for them. */
  readonly speakers: readonly string[];
  readonly utterances: readonly string[];
  readonly speakerIndex: Uint32Array;
  readonly utteranceIndex: Uint32Array;
}

/** Comparisons with their true answers. */
export interface Trials extends TrialPairs {
  /** 1 where both sides are one person (a target trial), 0 for an impostor trial. */
  readonly isTarget: Uint8Array;
  /** Who truly speaks each of `utterances`, if known. */
  readonly utteranceSpeakers?: readonly string[];
}

/** What error rates are computed from. A higher score says "same speaker". */
export interface LabelledScores {
  readonly scores: Float64Array;
  readonly isTarget: Uint8Array;
}

export interface ScoredTrials extends Trials, LabelledScores {}

/** The names along a speakers × utterances score matrix. */
export interface ScoreAxes {
  readonly speakers: readonly string[];
  readonly utterances: readonly string[];
}

function checkAxes(scores: Matrix<ArrayLike<number>>, { speakers, utterances }: ScoreAxes): void {
  checkShape(scores, 'scores');
  if (scores.rows === speakers.length && scores.cols === utterances.length) return;
  throw new SonorantError('bad-data', {
    problem: `The scores are ${scores.rows} × ${scores.cols}, for ${counted(speakers.length, 'speaker')} and ${counted(utterances.length, 'utterance')}.`,
    remedy: 'Give a row for each speaker and a column for each utterance.',
  });
}

/** Every speaker against every utterance, in the order of a speakers × utterances matrix. */
export function allPairs({ speakers, utterances }: ScoreAxes): TrialPairs {
  const speakerIndex = new Uint32Array(speakers.length * utterances.length);
  const utteranceIndex = new Uint32Array(speakerIndex.length);
  for (let speaker = 0, trial = 0; speaker < speakers.length; speaker++) {
    for (let utterance = 0; utterance < utterances.length; utterance++, trial++) {
      speakerIndex[trial] = speaker;
      utteranceIndex[trial] = utterance;
    }
  }
  return { speakers, utterances, speakerIndex, utteranceIndex };
}

/** 1 for each pair whose utterance is truly by its speaker. */
export function targetsOf(pairs: TrialPairs, utteranceSpeakers: readonly string[]): Uint8Array {
  if (utteranceSpeakers.length !== pairs.utterances.length) {
    throw new SonorantError('bad-data', {
      problem: `There are ${counted(pairs.utterances.length, 'utterance')}, but true speakers for ${utteranceSpeakers.length}.`,
      remedy: 'Give the true speaker of each utterance.',
    });
  }
  const enrolled = new Map(pairs.speakers.map((name, index) => [name, index]));
  const truth = Int32Array.from(utteranceSpeakers, (name) => enrolled.get(name) ?? -1);
  const { speakerIndex, utteranceIndex } = pairs;
  const isTarget = new Uint8Array(speakerIndex.length);
  for (let i = 0; i < isTarget.length; i++)
    isTarget[i] = Number(truth[utteranceIndex[i]] === speakerIndex[i]);
  return isTarget;
}

/** A trial for each cell of a speakers × utterances score matrix. A float64 matrix is shared, not copied. */
export function trialsFromMatrix(
  scores: Matrix<ArrayLike<number>>,
  axes: ScoreAxes & { readonly utteranceSpeakers: readonly string[] },
): ScoredTrials {
  checkAxes(scores, axes);
  const pairs = allPairs(axes);
  return {
    ...pairs,
    utteranceSpeakers: axes.utteranceSpeakers,
    isTarget: targetsOf(pairs, axes.utteranceSpeakers),
    scores: scores.data instanceof Float64Array ? scores.data : new Float64Array(scores.data),
  };
}

/** The listed cells of a score matrix whose rows are `pairs.speakers` and whose columns are `pairs.utterances`. */
export function pickScores(scores: Matrix<ArrayLike<number>>, pairs: TrialPairs): Float64Array {
  checkAxes(scores, pairs);
  const { speakerIndex, utteranceIndex } = pairs;
  const picked = new Float64Array(speakerIndex.length);
  for (let i = 0; i < picked.length; i++)
    picked[i] = scores.data[speakerIndex[i] * scores.cols + utteranceIndex[i]];
  return picked;
}

/** Counts the two kinds of trial. Refuses scores that are not finite, and a set that lacks either kind. */
export function countTrials({ scores, isTarget }: LabelledScores): { targets: number; impostors: number } {
  if (scores.length !== isTarget.length) {
    throw new SonorantError('bad-data', {
      problem: `There are ${counted(scores.length, 'score')} and ${counted(isTarget.length, 'label')}.`,
      remedy: 'Give one of each for every trial.',
    });
  }
  let targets = 0;
  for (let i = 0; i < scores.length; i++) {
    if (isTarget[i]) targets++;
    if (Number.isFinite(scores[i])) continue;
    throw new SonorantError('bad-data', {
      problem: `The score of trial ${i} is ${scores[i]}.`,
      remedy: 'Give every trial a finite score.',
    });
  }
  const impostors = scores.length - targets;
  if (targets > 0 && impostors > 0) return { targets, impostors };
  throw new SonorantError('bad-data', {
    problem: `There are ${counted(targets, 'same-speaker trial')} and ${counted(impostors, 'impostor trial')}.`,
    remedy: 'Both kinds are needed: check that speakers are named alike in enrollment and test.',
  });
}

/** The scores of one kind of trial, ascending. */
export function sortedScores(
  { scores, isTarget }: LabelledScores,
  kind: 'target' | 'impostor',
): Float64Array {
  const wanted = kind === 'target';
  let count = 0;
  for (let i = 0; i < isTarget.length; i++) if ((isTarget[i] !== 0) === wanted) count++;
  const kept = new Float64Array(count);
  for (let i = 0, next = 0; next < count; i++) if ((isTarget[i] !== 0) === wanted) kept[next++] = scores[i];
  return kept.sort();
}

/** A trial's two sides, for messages. */
export function trialName(pairs: TrialPairs, trial: number): string {
  return `"${pairs.speakers[pairs.speakerIndex[trial]]}" against "${pairs.utterances[pairs.utteranceIndex[trial]]}"`;
}

/** A copy with only the trials that pass. The lists of names stay whole. */
export function keepTrials<Kept extends TrialPairs & Partial<LabelledScores>>(
  trials: Kept,
  passes: (trial: number) => boolean,
): Kept {
  const filter = <Data extends Uint8Array | Uint32Array | Float64Array>(column: Data): Data => {
    const copy = column.slice();
    let length = 0;
    for (let trial = 0; trial < column.length; trial++) if (passes(trial)) copy[length++] = column[trial];
    return copy.subarray(0, length) as Data;
  };
  return {
    ...trials,
    speakerIndex: filter(trials.speakerIndex),
    utteranceIndex: filter(trials.utteranceIndex),
    isTarget: trials.isTarget && filter(trials.isTarget),
    scores: trials.scores && filter(trials.scores),
  };
}
