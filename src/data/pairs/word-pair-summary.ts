import { checkInteger } from '../../core/options.js';
import { sum } from '../../numeric/vectors.js';
import { storeAt } from '../../store/store-reference.js';
import { differentWordDraw, sameSpeakerShareOf, type DifferentWordSampling } from './different-word-pairs.js';
import { tokenLength } from '../tokens/token-frames.js';
import { pairedPositions, type WordPairs } from './word-pairs.js';

/** `deviation` is the standard deviation, dividing by the count. */
export interface MeanAndDeviation {
  readonly mean: number;
  readonly deviation: number;
}

export interface WordPairSummary {
  readonly pairs: number;
  /** Of those in some pair. */
  readonly tokens: number;
  readonly words: number;
  readonly speakers: number;
  readonly realignments: number;
  /** Over pairs. After re-alignment, costs are between embeddings. */
  readonly cost: MeanAndDeviation;
  /** Over pairs: the cost for each step of the path. */
  readonly costPerFrame: MeanAndDeviation;
  /** Over tokens, each once: the frames between the margins. */
  readonly wordFrames: MeanAndDeviation;
  /** Over pairs: the steps of the path. */
  readonly pathFrames: MeanAndDeviation;
  /** `different` is counted over epoch 0. Each is null if there are no speakers, or no such pairs. */
  readonly sameSpeakerShare: { readonly same: number | null; readonly different: number | null };
}

function meanAndDeviation(values: Float64Array): MeanAndDeviation {
  const mean = sum(values) / values.length;
  return { mean, deviation: Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / values.length) };
}

function differentShare(pairs: WordPairs, sampling: DifferentWordSampling): number | null {
  const different = checkInteger('different', sampling.different ?? 1);
  if (different === 0) return null;
  const draw = differentWordDraw(pairs, sampling);
  let shared = 0;
  for (let pair = 0; pair < pairs.length; pair++) {
    for (let nth = 0; nth < different; nth++) {
      const [a, b] = draw(pair, nth, 0);
      if (pairs.speakers.codes[a] === pairs.speakers.codes[b]) shared++;
    }
  }
  return shared / (pairs.length * different);
}

/** Diagnostics of aligned pairs, and of the different-word pairs that batches would draw with `sampling`. */
export function summariseWordPairs(pairs: WordPairs, sampling: DifferentWordSampling = {}): WordPairSummary {
  const store = storeAt(pairs.store);
  const paired = pairedPositions(pairs);
  const costs = new Float64Array(pairs.length).map((_, pair) => store.read(pair, { array: 'cost' }).data[0]);
  const steps = new Float64Array(store.rowCounts('path'));
  const [words, speakers] = [pairs.words, pairs.speakers].map(({ names }) => names.filter(Boolean).length);
  const different = differentShare(pairs, sampling);
  return {
    pairs: pairs.length,
    tokens: paired.length,
    words,
    speakers,
    realignments: pairs.realignments,
    cost: meanAndDeviation(costs),
    costPerFrame: meanAndDeviation(costs.map((cost, pair) => cost / steps[pair])),
    wordFrames: meanAndDeviation(
      Float64Array.from(paired, (token) => tokenLength(pairs.tokens, pairs.array, token) - 2 * pairs.margin),
    ),
    pathFrames: meanAndDeviation(steps),
    sameSpeakerShare:
      speakers > 0 ? { same: sameSpeakerShareOf(pairs), different } : { same: null, different: null },
  };
}
