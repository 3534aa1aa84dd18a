import type { Frames } from '../core/arrays/matrix.js';
import type { Calibration } from '../evaluation/calibration/calibration.js';
import type { ImpostorSummary } from '../evaluation/calibration/threshold.js';
import type { FeatureSettings } from '../features/settings/settings.js';
import type { Gmm } from '../models/gmm/gmm.js';
import { loadModel, type FileInput } from '../models/model-file.js';
import type { Probes, Scorer } from './scoring/scorers.js';

/** Training speakers, against whom scores are S-normalised. */
export interface Cohort {
  /** A row for each, as the scorer enrols them. */
  readonly speakers: Frames;
  /** Some of their recordings. Absent for cosine scorers, whose speakers serve on both sides. */
  readonly probes?: Probes;
}

/** One way of scoring. Its scores are S-normalised if it has a cohort. */
export interface System {
  readonly name: string;
  readonly scorer: Scorer;
  readonly cohort?: Cohort;
}

/** One view of the audio: its features, their background model, and the systems built on that. */
export interface Branch {
  readonly features: FeatureSettings;
  readonly ubm: Gmm;
  readonly systems: readonly System[];
}

/** All that turns audio into decisions. It is plain data: `saveModel` saves it. */
export interface Recogniser {
  readonly kind: 'recogniser';
  /** Identifies its streams. Enrolled speakers carry it, and work with no other recogniser. */
  readonly id: string;
  /** Such as `ISV, 64 Gaussians`. */
  readonly description: string;
  /** Hertz. Input is resampled to it. */
  readonly sampleRate: number;
  /** Hertz: the frequency that most of the training recordings reach. */
  readonly bandwidth: number;
  /** What it was trained on. `credit` names the corpora, where their licences ask for that. */
  readonly training: {
    readonly speakers: number;
    readonly utterances: number;
    readonly speechSeconds: number;
    readonly credit?: string;
  };
  /** Its parts, which may gain fields and kinds in later versions. */
  readonly streams: readonly Branch[];
  /** One for each condition of testing: see `fuseScores`. */
  readonly calibrations: readonly Calibration[];
  readonly impostors: ImpostorSummary;
}

/** Loads the `model.safetensors` of a run, from a path or, in a browser, from its bytes. */
export function loadRecogniser(input: FileInput): Recogniser {
  return loadModel<Recogniser>(input, 'recogniser');
}
