// Settles the groups of a clustering: their number, and then each sample's place.
import { indexOfLargest } from '../../numeric/vectors.js';
import { agglomerate, agreements, mergeGroups, type Links } from './merge-groups.js';
import { distinctness, joinGroups, separation, type VoiceGroup } from './voice-groups.js';
import type { VoiceScale } from './voice-scale.js';

export interface CountRange {
  readonly least: number;
  readonly most: number;
}

const PASSES = 3;
/** A lone sample may be a cough or a jingle, so it takes no place from groups this many gaps apart, or both this long. */
const [SURELY_DISTINCT, SURE_SECONDS] = [2, 15];

/** Drops the groups with little speech, but never a channel's largest. */
function withoutSlight(groups: readonly VoiceGroup[], leastSeconds: number): VoiceGroup[] {
  const sorted = groups.toSorted((a, b) => b.seconds - a.seconds);
  return sorted.filter(
    (group) =>
      group.seconds >= leastSeconds || sorted.find(({ channel }) => channel === group.channel) === group,
  );
}

/** Up to `count` samples that are unlike the groups and each other, the oddest first. No group loses all of its own. */
function oddSamples(
  lone: readonly VoiceGroup[],
  groups: readonly VoiceGroup[],
  scale: VoiceScale,
  count: number,
): { sample: VoiceGroup; oddness: number }[] {
  const oddness = lone.map(() => Infinity);
  const compareWith = (group: VoiceGroup): void =>
    lone.forEach((sample, i) => (oddness[i] = Math.min(oddness[i], distinctness(sample, group, scale))));
  groups.forEach(compareWith);
  for (const { members } of groups) oddness[members.reduce((a, b) => (oddness[b] < oddness[a] ? b : a))] = 0;
  const found: ReturnType<typeof oddSamples> = [];
  while (found.length < count) {
    const at = indexOfLargest(oddness);
    if (oddness[at] <= 0) break;
    found.push({ sample: lone[at], oddness: oddness[at] });
    compareWith(lone[at]);
    oddness[at] = 0;
  }
  return found;
}

/**
 * Meeting a count has made `extra` more groups than were found, by splitting voices. But the missing people may have
 * hardly spoken. So where a lone sample stands out more than two `parts` differ, it takes a place from them.
 */
function withBriefVoices(
  lone: readonly VoiceGroup[],
  parts: readonly VoiceGroup[],
  links: Links,
  scale: VoiceScale,
  extra: number,
): VoiceGroup[] {
  const odd = oddSamples(lone, parts, scale, extra);
  const costOf: typeof distinctness = (a, b) =>
    Math.min(a.seconds, b.seconds) > SURE_SECONDS ? Infinity : distinctness(a, b, scale);
  const joined = agglomerate(parts, links, scale, costOf, (count) =>
    Math.min(odd[parts.length - count]?.oddness ?? -Infinity, SURELY_DISTINCT * scale.gap),
  );
  const brief = new Set(odd.slice(0, parts.length - joined.length).map(({ sample }) => sample));
  const rest = joined.map(({ members }) =>
    members.map((i) => lone[i]).filter((sample) => !brief.has(sample)),
  );
  return [...rest.map((samples) => joinGroups(samples)), ...brief];
}

/** The groups that the `founders` among the samples found, within the range. Outliers go before it is met. */
export function formGroups(
  lone: readonly VoiceGroup[],
  founders: readonly number[],
  links: Links,
  scale: VoiceScale,
  range: CountRange,
  leastSeconds: number,
): VoiceGroup[] {
  const founding = founders.map((i) => lone[i]);
  const atLeast = (least: number): VoiceGroup[] => mergeGroups(founding, links, scale, least);
  const found = atLeast(1);
  const voices = withoutSlight(found, leastSeconds);
  const count = Math.min(Math.max(voices.length, range.least), range.most);
  let groups = voices;
  for (let more = count - groups.length; groups.length < count && more <= 8 * count; more *= 2)
    groups = withoutSlight(atLeast(found.length + more), leastSeconds);
  if (groups.length < count) groups = atLeast(count);
  if (groups.length > count)
    groups = agglomerate(groups, links, scale, distinctness, (left) => (left > count ? Infinity : -Infinity));
  const extra = groups.length - voices.length;
  return extra > 0 ? withBriefVoices(lone, groups, links, scale, extra) : groups;
}

/** Moves each sample to its likeliest group, given its neighbours. No group is left empty. */
export function reassign(
  lone: readonly VoiceGroup[],
  first: readonly VoiceGroup[],
  links: Links,
  scale: VoiceScale,
): { labels: Int32Array; runnersUp: Int32Array } {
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
        const cost = separation(sample, group, scale) - (scale.link * (agreed.get(g) ?? 0)) / sample.weight;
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
    groups = members.map((own) => joinGroups(own));
  }
  return { labels, runnersUp };
}
