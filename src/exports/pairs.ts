export type { DtwDistance, DtwOptions } from '../numeric/dtw-input.js';
export {
  dtw,
  dtwCost,
  frameDistances,
  type DtwAlignment,
  type DtwCost,
  type DtwPaths,
} from '../numeric/dtw.js';

export {
  labelPairs,
  labelTriplets,
  type LabelPairOptions,
  type PairedItems,
  type TripletOptions,
} from '../data/pairs/label-pairs.js';
export type { PartnerOptions } from '../data/pairs/label-partners.js';

export type { LeftOut, PairChoice } from '../data/pairs/choose-pairs.js';
export type { DifferentWordSampling } from '../data/pairs/different-word-pairs.js';
export { readTokens, type ReadTokensOptions } from '../data/pairs/read-tokens.js';
export type { WordPairSampling, WordWeighting } from '../data/pairs/same-word-pairs.js';
export { readSuppliedPairs, type SuppliedPair } from '../data/pairs/supplied-pairs.js';
export type { WordInputOptions } from '../data/pairs/warp.js';
export { batchWordPairs, type WordPairBatchOptions } from '../data/pairs/word-pair-batches.js';
export {
  summariseWordPairs,
  type MeanAndDeviation,
  type WordPairSummary,
} from '../data/pairs/word-pair-summary.js';
export { openWordPairs, pairedTokens, wordPairAlignment, type WordPairs } from '../data/pairs/word-pairs.js';
export {
  alignWordPairs,
  type AlignedWordPairs,
  type AlignWordPairsOptions,
} from '../pipeline/align-word-pairs.js';
export { plotWordPair } from '../pipeline/plot-word-pair.js';
export { realignWordPairs, type EmbedFrames, type RealignOptions } from '../pipeline/realign-word-pairs.js';

export type { AbxSubsampling } from '../evaluation/abx-cells.js';
export type { AbxAveraging, AbxContrast } from '../evaluation/abx-score.js';
export { abxError, type AbxOptions, type AbxResult } from '../pipeline/abx.js';
export {
  sameDifferentPrecision,
  type SameDifferentOptions,
  type SameDifferentResult,
} from '../pipeline/same-different.js';
