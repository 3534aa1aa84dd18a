// Groups of embeddings, and how far two groups are from being one voice. Distances are 1 − cosine.
import { addScaled, dot } from '../../numeric/vectors.js';
import type { VoiceScale } from './voice-scale.js';

export interface VoiceGroup {
  /** Positions among all the embeddings. */
  readonly members: number[];
  /** The weighted sum of its unit vectors. */
  readonly total: Float64Array;
  readonly weight: number;
  readonly squaredWeights: number;
  readonly seconds: number;
  /** Groups on different channels are different people. */
  readonly channel: number;
}

/** An embedding of this many seconds has a weight of 1. */
const USUAL_SECONDS = 2.5;
/** The share of its noise that falls with length. Words, mood and movement make the rest. */
const SHORT_SHARE = 0.08;
/** In gaps. With more, two people who each speak once would be joined. */
const MOST_DOUBT = 1.6;

/** The inverse of an embedding's noise. */
export function weightOf(seconds: number): number {
  return 1 / (1 - SHORT_SHARE + (SHORT_SHARE * USUAL_SECONDS) / Math.max(seconds, 0.2));
}

export function loneGroup(index: number, unit: Float64Array, seconds: number, channel: number): VoiceGroup {
  const weight = weightOf(seconds);
  return {
    members: [index],
    total: unit.map((value) => value * weight),
    weight,
    squaredWeights: weight ** 2,
    seconds,
    channel,
  };
}

export function joinGroups(groups: readonly VoiceGroup[]): VoiceGroup {
  const total = new Float64Array(groups[0].total.length);
  let [weight, squaredWeights, seconds] = [0, 0, 0];
  for (const group of groups) {
    addScaled(total, group.total);
    weight += group.weight;
    squaredWeights += group.squaredWeights;
    seconds += group.seconds;
  }
  return {
    members: groups.flatMap(({ members }) => members),
    total,
    weight,
    squaredWeights,
    seconds,
    channel: groups[0].channel,
  };
}

/** The mean distance across two groups, less that expected within one voice. It does not grow with their sizes. */
export function separation(a: VoiceGroup, b: VoiceGroup, { spread }: VoiceScale): number {
  if (a.channel !== b.channel) return Infinity;
  const noise = (a.members.length / a.weight + b.members.length / b.weight) / 2;
  return 1 - dot(a.total, b.total) / (a.weight * b.weight) - spread * noise;
}

/** Positive if they are two voices. The smaller they are, the further apart they must be. */
export function excess(a: VoiceGroup, b: VoiceGroup, scale: VoiceScale): number {
  const doubt = Math.min(
    (scale.doubt * (scale.repeats ?? 1) * (1 / a.weight + 1 / b.weight)) / 2,
    MOST_DOUBT,
  );
  return separation(a, b, scale) - scale.gap * (1 + doubt);
}

/**
 * The separation over its standard error, up to a constant, so two large groups need less of it than a lone sample.
 * Below zero too, larger groups rank higher, since joining them wrongly costs more.
 */
export function distinctness(a: VoiceGroup, b: VoiceGroup, scale: VoiceScale): number {
  // However many repeats there are, a group tells as much as one sample.
  const varianceOf = ({ weight }: VoiceGroup): number =>
    1 / Math.max(weight / (scale.repeats ?? 1), Math.min(weight, 1));
  const [distance, error] = [separation(a, b, scale), Math.sqrt(varianceOf(a) + varianceOf(b))];
  return distance > 0 ? distance / error : distance * error;
}

/** The mean cosine within a group, shrunk towards that of any voice. */
function coherence(
  { members: { length }, total, weight, squaredWeights }: VoiceGroup,
  { spread, repeats = 1 }: VoiceScale,
): number {
  const own = length > 1 ? (dot(total, total) - squaredWeights) / (weight ** 2 - squaredWeights) : 0;
  // A pair that only repeats itself has a cosine of 1, and tells nothing.
  const told = Math.max(length / repeats, 1);
  const fresh = told > 1 ? own - ((1 - own) * (repeats - 1)) / (length - repeats) : 0;
  return Math.max(((told - 1) * fresh + (1 - spread)) / told, 0.1);
}

/**
 * Positive if they are two voices, by the cosine across them corrected for attenuation (Spearman, 1904). It joins the
 * parts of a voice that varies more than the others do.
 */
export function unlikeness(a: VoiceGroup, b: VoiceGroup, scale: VoiceScale): number {
  if (a.channel !== b.channel) return Infinity;
  const across = dot(a.total, b.total) / (a.weight * b.weight);
  return scale.alike - across / Math.sqrt(coherence(a, scale) * coherence(b, scale));
}
