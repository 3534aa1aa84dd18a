import type { TrialPairs } from './trials.js';

export interface PairIndex {
  /** For each trial, the first trial of the same two sides. */
  readonly firstTrials: Uint32Array;
  /** The first trial of these two sides, or -1. */
  trialOf(speaker: number, utterance: number): number;
}

/** False if no pair occurs twice. A dense list is checked with a bit for each pair, which is quicker than hashing. */
export function mayRepeat({ speakers, utterances, speakerIndex, utteranceIndex }: TrialPairs): boolean {
  const pairs = speakers.length * utterances.length;
  if (pairs > Math.min(64 * speakerIndex.length, 2 ** 31)) return true;
  const seen = new Int32Array(Math.ceil(pairs / 32));
  for (let trial = 0; trial < speakerIndex.length; trial++) {
    const pair = speakerIndex[trial] * utterances.length + utteranceIndex[trial];
    if (seen[pair >> 5] & (1 << pair)) return true;
    seen[pair >> 5] |= 1 << pair;
  }
  return false;
}

/** An open-addressed hash table of trial numbers: a `Map` holds only 2^24 entries. */
export function indexPairs({ speakerIndex, utteranceIndex }: TrialPairs): PairIndex {
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(1.5 * speakerIndex.length + 2))).fill(-1);
  const mask = slots.length - 1;

  function slotOf(speaker: number, utterance: number): number {
    const hash = Math.imul(Math.imul(speaker, 0x9e3779b1) + utterance, 0x85ebca6b);
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 1) & mask) {
      const trial = slots[slot];
      if (trial < 0 || (speakerIndex[trial] === speaker && utteranceIndex[trial] === utterance)) return slot;
    }
  }

  const firstTrials = speakerIndex.map((speaker, trial) => {
    const slot = slotOf(speaker, utteranceIndex[trial]);
    if (slots[slot] < 0) slots[slot] = trial;
    return slots[slot];
  });
  return { firstTrials, trialOf: (speaker, utterance) => slots[slotOf(speaker, utterance)] };
}
