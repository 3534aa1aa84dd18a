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
  /** The distance expected between two of its voice's embeddings. */
  readonly spread: number;
  /** Groups on different channels are different people. */
  readonly channel: number;
}

/** An embedding of this many seconds has a weight of 1. */
const USUAL_SECONDS = 2.5;

/** The inverse of an embedding's noise, part of which falls with its length. */
export function weightOf(seconds: number, { shortShare }: Pick<VoiceScale, 'shortShare'>): number {
  return 1 / (1 - shortShare + (shortShare * USUAL_SECONDS) / Math.max(seconds, 0.2));
}

export function loneGroup(
  index: number,
  unit: Float64Array,
  seconds: number,
  channel: number,
  scale: VoiceScale,
): VoiceGroup {
  const weight = weightOf(seconds, scale);
  const total = unit.map((value) => value * weight);
  return {
    members: [index],
    total,
    weight,
    squaredWeights: weight ** 2,
    seconds,
    spread: scale.spread / weight,
    channel,
  };
}

export function joinGroups(groups: readonly VoiceGroup[], scale: VoiceScale): VoiceGroup {
  const total = new Float64Array(groups[0].total.length);
  let [weight, squaredWeights, seconds] = [0, 0, 0];
  for (const group of groups) {
    addScaled(total, group.total);
    weight += group.weight;
    squaredWeights += group.squaredWeights;
    seconds += group.seconds;
  }
  const members = groups.flatMap((group) => group.members);
  const expected = (scale.spread * members.length) / weight;
  // A voice may vary more than the recording's others. One that seems to vary less may only have been repeated.
  const freedom = weight ** 2 / squaredWeights - 1;
  const own = freedom > 1e-6 ? (weight ** 2 - dot(total, total)) / (weight ** 2 - squaredWeights) : expected;
  const spread = expected + (scale.ownShare * Math.max(own - expected, 0) * freedom) / (freedom + 2);
  return { members, total, weight, squaredWeights, seconds, spread, channel: groups[0].channel };
}

/** The mean distance across two groups, less that expected within one voice. It does not grow with their sizes. */
export function separation(a: VoiceGroup, b: VoiceGroup): number {
  if (a.channel !== b.channel) return Infinity;
  return 1 - dot(a.total, b.total) / (a.weight * b.weight) - (a.spread + b.spread) / 2;
}

/** Positive if they are two voices. The less speech there is, the further apart they must be. */
export function excess(a: VoiceGroup, b: VoiceGroup, { gap, doubt }: VoiceScale): number {
  return separation(a, b) - gap * (1 + (doubt * (1 / a.weight + 1 / b.weight)) / 2);
}
