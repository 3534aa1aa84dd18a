// A recogniser as plain data: all that turns audio into decisions.
import type { Calibration } from '../evaluation/calibration/calibration.js';
import type { ImpostorSummary } from '../evaluation/calibration/threshold.js';
import type { FeatureSettings } from '../features/settings/settings.js';
import type { Gmm } from '../models/gmm/gmm.js';
import type { SegmenterModel } from './detectors/segmenter.js';
import type { NetworkModel } from './encoders/network-model.js';
import type { System } from './scoring/systems.js';

/** Cepstra, summed under a background model into Baum-Welch statistics. */
export interface StatisticsBranch {
  readonly encoder?: undefined;
  readonly features: FeatureSettings;
  readonly ubm: Gmm;
  readonly systems: readonly System[];
}

/** A neural network's embedding. */
export interface NetworkBranch {
  readonly encoder: 'network';
  readonly network: NetworkModel;
  readonly systems: readonly System[];
}

/** Evidence that is made elsewhere, such as imported x-vectors. */
export interface SuppliedBranch {
  readonly encoder: 'supplied';
  readonly systems: readonly System[];
}

/** One encoder, and the systems that score its evidence. Only branches of statistics come several together. */
export type Branch = StatisticsBranch | NetworkBranch | SuppliedBranch;

/** Deviations of strangers' scores, added to the thresholds of a lone speaker and of one among others. */
export interface ThresholdMargins {
  readonly lone: number;
  readonly gallery: number;
}

/** All that turns audio into decisions. It is plain data: `saveModel` saves it. */
export interface Recogniser {
  readonly kind: 'recogniser';
  /** Set if it has a part that the first release does not know. */
  readonly formatVersion?: 2;
  /** Identifies its encoders and scorers. Enrolled speakers carry it, and work with no other recogniser. */
  readonly id: string;
  /** Such as `ISV, 64 Gaussians`. */
  readonly description: string;
  /** Hertz. Input is resampled to it. 0 if it takes no audio. */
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
  /** Its branches, which may gain fields and kinds in later versions. */
  readonly streams: readonly Branch[];
  /** One for each condition of testing: see `fuseScores`. With none, scores are the one system's own. */
  readonly calibrations: readonly Calibration[];
  /** How strangers score in ordinary conditions. */
  readonly impostors: ImpostorSummary;
  /** From `calibrateRecogniser`. */
  readonly margins?: ThresholdMargins;
  /** Set if `impostors` is a guess, borrowed from another encoder. */
  readonly isUncalibrated?: boolean;
  /** From the `detector` of `openRecogniser`: finds the speech in each recording. The synchronous functions do not use it. */
  readonly segmenter?: SegmenterModel;
}

/** The branches of a classical recogniser, and none of any other. */
export function statisticsBranches({ streams }: Pick<Recogniser, 'streams'>): StatisticsBranch[] {
  return streams.filter((branch) => branch.encoder === undefined);
}

export function networkOf({ streams: [branch] }: Pick<Recogniser, 'streams'>): NetworkModel | undefined {
  return branch.encoder === 'network' ? branch.network : undefined;
}
