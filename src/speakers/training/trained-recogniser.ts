import type { Skipped } from '../batch/skipped.js';
import type { Recogniser } from '../recogniser-model.js';
import type { Sizes } from './sizes.js';
import type { Curve } from './train-branch.js';

export interface TrainedRecogniser {
  readonly recogniser: Recogniser;
  /** All 0 for a neural encoder. */
  readonly sizes: Sizes;
  /** The objective after each iteration of each EM stage. */
  readonly curves: readonly Curve[];
  /** The EER over the folds that calibrated it: on the recordings as they are, and on augmented ones. */
  readonly crossValidation: { readonly eer: number; readonly augmentedEer?: number };
  readonly skipped: readonly Skipped[];
}
