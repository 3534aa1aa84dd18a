// Settles the groups of a clustering: their number, and then each sample's place.
import { agreements, mergeGroups, type CountRange, type Links } from './merge-groups.js';
import { joinGroups, separation, type VoiceGroup } from './voice-groups.js';
import type { VoiceScale } from './voice-scale.js';

const PASSES = 3;

/** Drops the groups with little speech, but never a channel's largest. */
function withoutSlight(groups: readonly VoiceGroup[], leastSeconds: number): VoiceGroup[] {
  const sorted = groups.toSorted((a, b) => b.seconds - a.seconds);
  return sorted.filter(
    (group) =>
      group.seconds >= leastSeconds || sorted.find(({ channel }) => channel === group.channel) === group,
  );
}

/** The groups that the samples found, within the range. Outliers go before it is met, so that they do not use it up. */
export function formGroups(
  founders: readonly VoiceGroup[],
  links: Links,
  scale: VoiceScale,
  range: CountRange,
  leastSeconds: number,
): VoiceGroup[] {
  const atLeast = (least: number): VoiceGroup[] =>
    mergeGroups(founders, links, scale, { least, most: Infinity });
  const found = atLeast(1);
  let groups = withoutSlight(found, leastSeconds);
  const count = Math.min(Math.max(groups.length, range.least), range.most);
  for (let more = count - groups.length; groups.length < count && more <= 8 * count; more *= 2)
    groups = withoutSlight(atLeast(found.length + more), leastSeconds);
  if (groups.length < count) groups = atLeast(count);
  return groups.length > count ? mergeGroups(groups, links, scale, { least: count, most: count }) : groups;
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
