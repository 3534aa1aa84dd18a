// Groups embeddings by voice, with no threshold from the user.
import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import { dot } from '../../numeric/vectors.js';
import { agreements, mergeGroups, type CountRange, type Links } from './merge-groups.js';
import { joinGroups, loneGroup, separation, weightOf, type VoiceGroup } from './voice-groups.js';
import { adaptScale, VOICE_SCALES, type VoiceScale } from './voice-scale.js';

export interface CountOptions {
  /** How many people there are. By default that is found. */
  readonly count?: number;
  readonly minCount?: number;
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
/** So many samples measure the spread where there are no links. */
const MOST_MEASURED = 300;
const PASSES = 3;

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

/** Distances within one voice, as between samples of the usual length: along tracks, or else to nearest neighbours. */
function distancesWithin(
  units: readonly Float64Array[],
  weights: readonly number[],
  founders: readonly number[],
  links?: Links,
): number[] {
  const distance = (i: number, j: number): number =>
    (2 * (1 - dot(units[i], units[j]))) / (1 / weights[i] + 1 / weights[j]);
  const isFounder = new Set(founders);
  if (links)
    return founders.flatMap((i) =>
      links[i]
        .filter(({ other, isSame }) => isSame && other > i && isFounder.has(other))
        .map(({ other }) => distance(i, other)),
    );
  const step = Math.ceil(founders.length / MOST_MEASURED);
  return founders
    .filter((_, at) => at % step === 0 && founders.length > 1)
    .map((i) => founders.reduce((least, j) => (j === i ? least : Math.min(least, distance(i, j))), Infinity));
}

/** Drops the groups with little speech, but none that the count needs, nor a channel's largest. */
function withoutSlight(groups: readonly VoiceGroup[], leastSeconds: number, least: number): VoiceGroup[] {
  const sorted = groups.toSorted((a, b) => b.seconds - a.seconds);
  return sorted.filter(
    (group, rank) =>
      rank < least ||
      group.seconds >= leastSeconds ||
      sorted.find(({ channel }) => channel === group.channel) === group,
  );
}

/** Moves each sample to its likeliest group, given its neighbours. No group is left empty. */
function reassign(
  lone: readonly VoiceGroup[],
  first: readonly VoiceGroup[],
  links: Links,
  scale: VoiceScale,
): Omit<VoiceClusters, 'count'> {
  const [labels, runnersUp] = [0, 1].map(() => new Int32Array(lone.length).fill(-1));
  first.forEach(({ members }, g) => members.forEach((member) => (labels[member] = g)));
  const sizes = first.map(({ members }) => members.length);
  for (let pass = 0, groups = first, moved = 1; pass < PASSES && moved > 0; pass++) {
    moved = 0;
    lone.forEach((sample, i) => {
      const agreed = agreements([i], links, labels);
      let [best, next, least, second] = [-1, -1, Infinity, Infinity];
      groups.forEach((group, g) => {
        if (group.channel !== sample.channel) return;
        const cost = separation(sample, group) - (scale.link * (agreed.get(g) ?? 0)) / sample.weight;
        if (cost < least) [best, least, next, second] = [g, cost, best, least];
        else if (cost < second) [next, second] = [g, cost];
      });
      const own = labels[i];
      if (own >= 0 && own !== best && sizes[own] === 1) [best, next] = [own, best];
      runnersUp[i] = next;
      if (own === best) return;
      if (own >= 0) sizes[own]--;
      sizes[(labels[i] = best)]++;
      moved++;
    });
    const members = groups.map((): VoiceGroup[] => []);
    lone.forEach((sample, i) => members[labels[i]].push(sample));
    groups = members.map((own) => joinGroups(own, scale));
  }
  return { labels, runnersUp };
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
  const weights = samples.map(({ seconds }) => weightOf(seconds, usual));
  const scale = adaptScale(usual, distancesWithin(units, weights, founders, options.links));
  const lone = samples.map(({ seconds, channel = 0 }, i) => loneGroup(i, units[i], seconds, channel, scale));

  // Outliers must not use up the count, so they go before it is met.
  const found = mergeGroups(
    founders.map((i) => lone[i]),
    links,
    scale,
    { ...range, most: Infinity },
  );
  let groups = withoutSlight(found, leastSeconds, 1);
  for (
    let least = found.length + 1;
    groups.length < range.least && least <= Math.min(founders.length, 4 * range.least + found.length);
    least *= 2
  )
    groups = withoutSlight(
      mergeGroups(
        founders.map((i) => lone[i]),
        links,
        scale,
        { least, most: Infinity },
      ),
      leastSeconds,
      1,
    );
  if (groups.length < range.least) groups = found;
  const most = Math.min(range.most, Math.max(range.least, withoutSlight(found, leastSeconds, 1).length));
  if (groups.length > most) groups = mergeGroups(groups, links, scale, { least: most, most });

  const { labels, runnersUp } = reassign(lone, groups, links, scale);
  const order = new Map([...new Set(labels)].map((group, rank) => [group, rank]));
  const ranked = (group: number): number => order.get(group) ?? -1;
  return { labels: labels.map(ranked), runnersUp: runnersUp.map(ranked), count: order.size };
}
