// How far apart voices lie, for a kind of embedding and then for one recording.

/** Distances are 1 − cosine. Fitted on conversations simulated from training speakers, in rooms and over telephones. */
export interface VoiceScale {
  /** Between two embeddings of one voice, each of a few seconds. */
  readonly spread: number;
  /** The share of that which falls with their length. */
  readonly shortShare: number;
  /** How far a group's own spread counts, where it is wider. */
  readonly ownShare: number;
  /** The further distance from which two large groups are two voices. */
  readonly gap: number;
  /** How much the gap widens for groups with little speech. */
  readonly doubt: number;
  /** The distance that the segmenter's word on two neighbours is worth. */
  readonly link: number;
  /** The gap goes as the recording's spread to this power. */
  readonly adaptation: number;
}

export const VOICE_SCALES = {
  network: {
    spread: 0.35,
    shortShare: 0.15,
    ownShare: 0.5,
    gap: 0.12,
    doubt: 0.4,
    link: 0.1,
    adaptation: 0.5,
  },
  statistics: {
    spread: 0.6,
    shortShare: 0.15,
    ownShare: 0.5,
    gap: 0.12,
    doubt: 0.4,
    link: 0.1,
    adaptation: 0,
  },
} satisfies Record<string, VoiceScale>;

/** The usual spread counts as this many measurements. */
const PRIOR_PAIRS = 2;
/** A spread this much above the usual is probably that of different people. */
const WIDEST = 1.5;

/** The scale of a recording, from the distances within one voice that were measured there. */
export function adaptScale(usual: VoiceScale, distances: readonly number[]): VoiceScale {
  const sorted = Float64Array.from(distances).sort();
  const { length } = sorted;
  if (length === 0) return usual;
  const median = (sorted[(length - 1) >> 1] + sorted[length >> 1]) / 2;
  const shrunk = (length * median + PRIOR_PAIRS * usual.spread) / (length + PRIOR_PAIRS);
  const spread = Math.min(shrunk, WIDEST * usual.spread);
  return { ...usual, spread, gap: usual.gap * (spread / usual.spread) ** usual.adaptation };
}
