import type { ScoredTrials } from '../trials/trials.js';

/** Closed-set identification: each utterance goes to the speaker who scores highest on it. */
export interface Identification {
  /** The fraction given to the right speaker. A tie among k speakers, one of them right, counts 1/k. */
  readonly accuracy: number;
  /** How many utterances were judged: those tried against their own speaker and at least one other. */
  readonly utterances: number;
  /** For each of the trials' utterances, indexes into `speakers`; -1 where it was not judged. */
  readonly actual: Int32Array;
  readonly chosen: Int32Array;
}

/** Undefined if no utterance was tried against both its own speaker and another. */
export function identificationOf(trials: ScoredTrials): Identification | undefined {
  const { scores, isTarget, speakerIndex, utteranceIndex } = trials;
  const count = trials.utterances.length;
  const actual = new Int32Array(count).fill(-1);
  const chosen = new Int32Array(count).fill(-1);
  const best = new Float64Array(count).fill(-Infinity);
  const [tied, tiedRight, rivals] = [0, 1, 2].map(() => new Uint32Array(count));
  for (let i = 0; i < scores.length; i++) {
    const utterance = utteranceIndex[i];
    if (isTarget[i]) actual[utterance] = speakerIndex[i];
    else rivals[utterance]++;
    if (scores[i] > best[utterance]) {
      best[utterance] = scores[i];
      chosen[utterance] = speakerIndex[i];
      tied[utterance] = tiedRight[utterance] = 0;
    }
    if (scores[i] === best[utterance]) {
      tied[utterance]++;
      if (isTarget[i]) tiedRight[utterance]++;
    }
  }
  let utterances = 0;
  let right = 0;
  for (let utterance = 0; utterance < count; utterance++) {
    if (actual[utterance] < 0 || rivals[utterance] === 0) {
      actual[utterance] = chosen[utterance] = -1;
      continue;
    }
    utterances++;
    right += tiedRight[utterance] / tied[utterance];
  }
  return utterances > 0 ? { accuracy: right / utterances, utterances, actual, chosen } : undefined;
}
