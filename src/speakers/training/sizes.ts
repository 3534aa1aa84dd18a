import { clamp } from '../../numeric/clamp.js';

/** How large a recogniser's models are. They are the same in every fold, so that its calibration carries over. */
export interface Sizes {
  readonly components: number;
  /** Of i-vectors, and of JFA's speaker subspace. */
  readonly rank: number;
  /** Of the channel subspace of ISV and JFA. */
  readonly channelRank: number;
}

/** Of the recordings, without their copies. */
export interface Amounts {
  readonly speakers: number;
  readonly utterances: number;
  readonly frames: number;
}

const FRAMES_A_COMPONENT = 1200;
const UTTERANCES_A_RANK = 8;

/**
 * What the data supports. More Gaussians need more frames, but more speakers too: with few, they learn the
 * training speakers rather than sounds. Fused systems each do as well with fewer.
 */
export function supportedSizes({ speakers, utterances, frames }: Amounts, isFused: boolean): Sizes {
  const gaussians = Math.min(frames / FRAMES_A_COMPONENT, (isFused ? 5 : 12) * Math.sqrt(speakers));
  const growth = Math.max(1, Math.sqrt(speakers / 250));
  return {
    components: clamp(2 ** Math.floor(Math.log2(gaussians)), 4, 512),
    rank: Math.round(clamp(Math.min(100 * growth, utterances / UTTERANCES_A_RANK), 2, 400)),
    channelRank: Math.round(
      clamp(Math.min(40 * growth, (utterances - speakers) / UTTERANCES_A_RANK), 1, 100),
    ),
  };
}
