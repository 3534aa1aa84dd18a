import { SonorantError } from '../../core/errors.js';
import { checkInteger, checkNumber } from '../../core/options.js';
import { indexRange, keyedRandom } from '../../core/random.js';
import type { Categories } from '../../core/text/table.js';
import { partnerIndex } from './partner-index.js';
import type { PairList } from './same-word-pairs.js';

export interface DifferentWordSampling {
  /** Different-word pairs for each same-word pair. Default 1; 0 gives same-word pairs only. */
  readonly different?: number;
  /**
   * The share of different-word pairs whose two tokens have one speaker, from 0 to 1. By default each
   * follows its same-word pair, so the speakers give no clue to whether the words match. `any` draws without
   * regard to speakers.
   */
  readonly sameSpeakerShare?: number | 'any';
  readonly seed?: number;
}

/** Same-word pairs with the word and speaker of each token. */
export interface LabelledPairList extends PairList {
  readonly words: Categories;
  readonly speakers: Categories;
}

/** The two tokens of different-word pair number `nth` of a same-word pair. */
export type DifferentWordDraw = (pair: number, nth: number, epoch: number) => [number, number];

export function sameSpeakerShareOf({ first, second, speakers: { codes } }: LabelledPairList): number {
  return (
    first.reduce((count, token, pair) => count + Number(codes[token] === codes[second[pair]]), 0) /
    first.length
  );
}

function unreachable(share: number, sameSpeaker: boolean): SonorantError {
  return new SonorantError('bad-data', {
    problem:
      `A same-speaker share of ${Number(share.toPrecision(3))} is out of reach: ` +
      (sameSpeaker ? 'no speaker says two different words.' : 'all tokens have the same speaker, or none.'),
    remedy: `Set the same-speaker share to ${sameSpeaker ? 0 : 1} or to any, or add recordings.`,
  });
}

/**
 * Draws from the tokens of the same-word pairs, each as often as it occurs there, so that a word is about as
 * common in both kinds of pair. The speakers' condition is settled first and never relaxed.
 */
export function differentWordDraw(
  pairs: LabelledPairList,
  sampling: DifferentWordSampling,
): DifferentWordDraw {
  const { first, second, words, speakers } = pairs;
  const { different = 1, sameSpeakerShare, seed = 0 } = sampling;
  checkInteger('different', different, 1, 1000);
  // With `any`, all tokens count as one speaker's.
  const ignoresSpeakers = sameSpeakerShare === 'any';
  const share = ignoresSpeakers
    ? 1
    : checkNumber('sameSpeakerShare', sameSpeakerShare ?? sameSpeakerShareOf(pairs), 0, 1);
  if (first.every((token) => words.codes[token] === words.codes[first[0]])) {
    throw new SonorantError('bad-data', {
      problem: `Every pair is of the word "${words.names[words.codes[first[0]]]}", so there are no different-word pairs.`,
      remedy: 'Add another word that occurs twice, or ask for 0 different-word pairs.',
    });
  }

  const tokens = new Uint32Array(2 * first.length);
  tokens.set(first);
  tokens.set(second, first.length);
  const labelsOf = ({ codes }: Categories): Int32Array => new Int32Array(tokens).map((token) => codes[token]);
  const index = partnerIndex(labelsOf(words), ignoresSpeakers ? undefined : labelsOf(speakers));
  const [across, within] = [false, true].map((sameSecond) => {
    const cell = { same: false, sameSecond };
    const anchors = indexRange(tokens.length).filter((anchor) => index.count(anchor, cell) > 0);
    if (anchors.length === 0 && share !== Number(!sameSecond)) throw unreachable(share, sameSecond);
    return { cell, anchors };
  });

  function hasOneSpeaker(pair: number, nth: number, epoch: number): boolean {
    if (sameSpeakerShare === undefined) return speakers.codes[first[pair]] === speakers.codes[second[pair]];
    // Rounding a running total meets the share to within one pair in each epoch.
    const phase = keyedRandom(seed, 'same-speaker share', epoch).integer(1024) / 1024;
    const before = pair * different + nth;
    return Math.floor((before + 1) * share + phase) > Math.floor(before * share + phase);
  }

  return (pair, nth, epoch) => {
    const { cell, anchors } = hasOneSpeaker(pair, nth, epoch) ? within : across;
    const random = keyedRandom(seed, 'different-word pair', epoch, pair, nth);
    const anchor = anchors[random.integer(anchors.length)];
    return [tokens[anchor], tokens[index.at(anchor, cell, random.integer(index.count(anchor, cell)))]];
  };
}
