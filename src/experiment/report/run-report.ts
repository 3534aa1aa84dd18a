import type { Matrix } from '../../core/arrays/matrix.js';
import type { Evaluation } from '../../evaluation/rates/evaluate.js';
import type { ScoredTrials } from '../../evaluation/trials/trials.js';

export const PART_NAMES = { train: 'Training', enroll: 'Enrollment', test: 'Test' } as const;

/** The size of the recordings used for one purpose. */
export interface CorpusPart {
  readonly speakers: number;
  readonly utterances: number;
  readonly seconds: number;
  /** What the speech detector kept. */
  readonly speechSeconds?: number;
}

/** All that a report says, as plain data. A section with nothing to show is left out. */
export interface RunReport {
  /** What to call the recordings, such as the corpus's path as it was typed. */
  readonly title: string;
  /** The recogniser in a few words, such as `ISV and i-vector fusion, 64 Gaussians`. */
  readonly system: string;
  readonly trials: ScoredTrials;
  /** `evaluateTrials` of `trials`. Give it the threshold, to have that drawn and judged. */
  readonly evaluation: Evaluation;
  /** Set if each trial had its own threshold. `evaluation.atThreshold` then counts their decisions, and gives their median. */
  readonly thresholdVaries?: boolean;
  /** Whether the scores are log-likelihood ratios. */
  readonly calibrated: boolean;
  /** The false-accept rate that the threshold was chosen for. */
  readonly falseAcceptRate?: number;
  /** `speakers` if no test speaker is in the training data; `utterances` if they are, with other recordings. */
  readonly heldOut: 'speakers' | 'utterances';
  /** Whether the voices were made by a program. */
  readonly synthetic?: boolean;
  /** Set if the encoder came trained, so that training fitted only its back end and calibration. */
  readonly pretrained?: boolean;
  /** Whether training used augmented copies. */
  readonly augmented?: boolean;
  readonly parts: { readonly train?: CorpusPart; readonly enroll?: CorpusPart; readonly test?: CorpusPart };
  /** Findings about the corpus and how it was split, such as `['Sample rates', '16 kHz (1,078)']`. */
  readonly audit?: readonly (readonly [name: string, finding: string])[];
  /** The objective after each iteration of each EM stage. */
  readonly curves?: readonly { readonly stage: string; readonly objectives: readonly number[] }[];
  /** The systems that were fused, each with its own EER on the same trials. */
  readonly subsystems?: readonly { readonly name: string; readonly eer: number }[];
  /** A vector for each of some utterances, compared by cosine, and the speaker of each. */
  readonly map?: { readonly vectors: Matrix<ArrayLike<number>>; readonly speakers: readonly string[] };
  readonly skipped?: readonly { readonly where: string; readonly problem: string }[];
  readonly warnings?: readonly string[];
  /** Decisions taken for the user, such as sizes chosen. */
  readonly notes?: readonly string[];
  readonly stages?: readonly { readonly name: string; readonly seconds: number; readonly reused?: boolean }[];
  /** Plain JSON. Nested records are shown under dotted names. */
  readonly settings?: object;
}
