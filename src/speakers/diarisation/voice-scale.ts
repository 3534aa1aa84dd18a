// How far apart voices lie, for a kind of embedding and then for one recording.

/** Distances are 1 − cosine. */
export interface VoiceScale {
  /** Between two embeddings of one voice, each of a few seconds. */
  readonly spread: number;
  /** The spread, over the median distance from an embedding to its nearest. */
  readonly nearest: number;
  /** The further distance from which two large groups are two voices. */
  readonly gap: number;
  /** How much the gap widens for small groups. */
  readonly doubt: number;
  /** The corrected cosine from which two finished groups are one voice after all. */
  readonly alike: number;
  /** The distance that the segmenter's word on two neighbours is worth. */
  readonly link: number;
  /** So many embeddings tell as much as one new one would. 1 by default. */
  readonly repeats?: number;
}

/** Fitted on conversations simulated from training speakers. A telephone line brings all voices closer. */
export const VOICE_SCALES = {
  network: { spread: 0.35, nearest: 1.2, gap: 0.13, doubt: 3, alike: 0.7, link: 0.03 },
  telephone: { spread: 0.3, nearest: 1.3, gap: 0.08, doubt: 1.5, alike: 0.85, link: 0.1 },
  statistics: { spread: 0.5, nearest: 1.2, gap: 0.08, doubt: 1.5, alike: 0.85, link: 0.03 },
} satisfies Record<string, VoiceScale>;

/** The usual spread counts as this many measurements. */
const PRIOR_COUNT = 2;
/** Of the usual spread. Below these the nearest are copies, and above them other people. */
const [NARROWEST, WIDEST] = [0.7, 1.5];

/** The scale of some embeddings, from the distance between each and its nearest. */
export function adaptScale(usual: VoiceScale, distances: readonly number[]): VoiceScale {
  const sorted = Float64Array.from(distances).sort();
  const { length } = sorted;
  if (length === 0) return usual;
  const measured = (usual.nearest * (sorted[(length - 1) >> 1] + sorted[length >> 1])) / 2;
  const shrunk = (length * measured + PRIOR_COUNT * usual.spread) / (length + PRIOR_COUNT);
  return { ...usual, spread: Math.min(Math.max(shrunk, NARROWEST * usual.spread), WIDEST * usual.spread) };
}
