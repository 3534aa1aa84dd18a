// Groups embeddings by voice, with no threshold from the user.
import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import { dot } from '../../numeric/vectors.js';
import { formGroups, reassign, type CountRange } from './form-groups.js';
import type { Links } from './merge-groups.js';
import { loneGroup, weightOf } from './voice-groups.js';
import { adaptScale, VOICE_SCALES, type VoiceScale } from './voice-scale.js';

export interface CountOptions {
  /** How many people there are. By default that is found. */
  readonly count?: number;
  /** The fewest people, in place of `count`. */
  readonly minCount?: number;
  /** The most people, in place of `count`. */
  readonly maxCount?: number;
}

export interface VoiceSample {
  readonly embedding: ArrayLike<number>;
  /** Of speech. A short sample's embedding is less sure. */
  readonly seconds: number;
  /** Samples on different channels are never one person. */
  readonly channel?: number;
}

export interface ClusterOptions extends CountOptions {
  /** That of a network's embeddings by default. */
  readonly scale?: VoiceScale;
  /** What the segmenter says of neighbours, where the samples are pieces of one recording. */
  readonly links?: Links;
  /** Unless a count needs it, a group with less speech than this joins the others. */
  readonly leastSeconds?: number;
}

export interface VoiceClusters {
  /** For each sample, its group. Groups count from 0 in order of first appearance. */
  readonly labels: Int32Array;
  /** The next likeliest group of each sample, or -1. */
  readonly runnersUp: Int32Array;
  readonly count: number;
}

/** A shorter sample may join a group, but does not start one. */
const FOUNDING_SECONDS = 0.8;
/** In one recording, a nearest sample is sought among so many on each side, so that it is no nearer in a long one. */
const REACH = 15;
/** So many samples measure the spread. */
const MOST_MEASURED = 300;

export function countRangeOf({ count, minCount, maxCount }: CountOptions): CountRange {
  if (count === undefined) {
    const least = checkInteger('`minCount`', minCount ?? 1, 1);
    return { least, most: maxCount === undefined ? Infinity : checkInteger('`maxCount`', maxCount, least) };
  }
  if (minCount === undefined && maxCount === undefined)
    return { least: checkInteger('`count`', count, 1), most: count };
  throw new SonorantError('bad-option', {
    problem: '`count` is given with `minCount` or `maxCount`.',
    remedy: 'Give the number, or its bounds.',
  });
}

function unitOf({ embedding }: VoiceSample): Float64Array {
  const length = Math.sqrt(dot(embedding, embedding)) || 1;
  return Float64Array.from(embedding, (value) => value / length);
}

/** The distance from each of some samples to its nearest other, as between samples of the usual length. */
function nearestDistances(
  units: readonly Float64Array[],
  weights: readonly number[],
  founders: readonly number[],
  reach: number,
): number[] {
  const distance = (i: number, j: number): number =>
    (2 * (1 - dot(units[i], units[j]))) / (1 / weights[i] + 1 / weights[j]);
  const step = Math.ceil(founders.length / MOST_MEASURED);
  return founders.flatMap((i, at) => {
    if (at % step !== 0 || founders.length === 1) return [];
    const others = founders.slice(Math.max(at - reach, 0), at + reach + 1).filter((j) => j !== i);
    return [others.reduce((least, j) => Math.min(least, distance(i, j)), Infinity)];
  });
}

/**
 * Average linkage, measured from the spread that one voice shows in these very samples. So the same rule serves a clean
 * studio, a noisy room and a telephone line, where fixed cosines differ widely.
 */
export function clusterVoices(samples: readonly VoiceSample[], options: ClusterOptions = {}): VoiceClusters {
  const range = countRangeOf(options);
  const { scale: usual = VOICE_SCALES.network, links = samples.map(() => []), leastSeconds = 0 } = options;
  const units = samples.map(unitOf);
  const all = samples.map((_, i) => i);
  const long = all.filter((i) => samples[i].seconds >= FOUNDING_SECONDS);
  const served = new Set(long.map((i) => samples[i].channel));
  const founders =
    long.length < range.least
      ? all
      : all.filter((i) => samples[i].seconds >= FOUNDING_SECONDS || !served.has(samples[i].channel));
  const weights = samples.map(({ seconds }) => weightOf(seconds));
  const scale = adaptScale(
    usual,
    nearestDistances(units, weights, founders, options.links ? REACH : founders.length),
  );
  const lone = samples.map(({ seconds, channel = 0 }, i) => loneGroup(i, units[i], seconds, channel));

  const groups = formGroups(lone, founders, links, scale, range, leastSeconds);
  const { labels, runnersUp } = reassign(lone, groups, links, scale);
  const order = new Map([...new Set(labels)].map((group, rank) => [group, rank]));
  const ranked = (group: number): number => order.get(group) ?? -1;
  return { labels: labels.map(ranked), runnersUp: runnersUp.map(ranked), count: order.size };
}
