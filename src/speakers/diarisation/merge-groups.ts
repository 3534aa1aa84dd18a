// Agglomerative clustering, in memory that grows only with the number of groups.
import { excess, joinGroups, unlikeness, type VoiceGroup } from './voice-groups.js';
import type { VoiceScale } from './voice-scale.js';

/** For each embedding, its neighbours in time, and whether the segmenter took each for the same voice. */
export type Links = readonly (readonly { readonly other: number; readonly isSame: boolean }[])[];

/** So many embeddings are compared at once. */
const BATCH = 400;

/** From −1 to 1 for each group that has neighbours of these members: how far the segmenter takes them for one voice. */
export function agreements(
  members: readonly number[],
  links: Links,
  groupOf: Int32Array,
): Map<number, number> {
  const tallies = new Map<number, [number, number]>();
  for (const member of members) {
    for (const { other, isSame } of links[member] ?? []) {
      const [votes, count] = tallies.get(groupOf[other]) ?? [0, 0];
      tallies.set(groupOf[other], [votes + (isSame ? 1 : -1), count + 1]);
    }
  }
  return new Map([...tallies].map(([group, [votes, count]]) => [group, votes / (count + 1)]));
}

/** Joins the likeliest pair again and again, until its cost passes the limit for the number of groups left. */
export function agglomerate(
  given: readonly VoiceGroup[],
  links: Links,
  scale: VoiceScale,
  costOf: typeof excess,
  limitAt: (count: number) => number,
): VoiceGroup[] {
  const groups: (VoiceGroup | undefined)[] = [...given];
  const groupOf = new Int32Array(links.length).fill(-1);
  given.forEach(({ members }, g) => members.forEach((member) => (groupOf[member] = g)));
  const nearest = given.map(() => ({ other: -1, cost: Infinity, isStale: false }));

  function findNearest(g: number, from = 0): void {
    const group = groups[g] as VoiceGroup;
    const agreed = agreements(group.members, links, groupOf);
    if (from === 0) nearest[g] = { other: -1, cost: Infinity, isStale: false };
    for (let h = from; h < groups.length; h++) {
      const other = groups[h];
      if (!other || h === g) continue;
      const cost = costOf(group, other, scale) - scale.link * (agreed.get(h) ?? 0);
      if (cost < nearest[g].cost) nearest[g] = { other: h, cost, isStale: false };
      if (cost < nearest[h].cost) nearest[h] = { other: g, cost, isStale: false };
    }
  }

  given.forEach((_, g) => findNearest(g, g + 1));
  for (let count = given.length; count > 1;) {
    const g = nearest.reduce((best, { cost }, at) => (cost < nearest[best].cost ? at : best), 0);
    const { other, cost, isStale } = nearest[g];
    // The cost to a neighbour that has since changed is a lower bound, so it is found again only when it leads.
    if (isStale) {
      findNearest(g);
      continue;
    }
    if (cost === Infinity || cost > limitAt(count)) break;
    const joined = joinGroups([groups[g], groups[other]] as VoiceGroup[]);
    [groups[g], groups[other]] = [joined, undefined];
    for (const member of joined.members) groupOf[member] = g;
    nearest[other] = { other: -1, cost: Infinity, isStale: false };
    for (const entry of nearest) entry.isStale ||= entry.other === g || entry.other === other;
    findNearest(g);
    count--;
  }
  return groups.filter((group) => group !== undefined);
}

/** Batches are first reduced to groups that are surely one voice, so hours of speech take time in proportion. */
export function mergeGroups(
  groups: readonly VoiceGroup[],
  links: Links,
  scale: VoiceScale,
  least: number,
): VoiceGroup[] {
  const joinedBy = (costOf: typeof excess, given: readonly VoiceGroup[]): VoiceGroup[] =>
    agglomerate(given, links, scale, costOf, (count) => (count > least ? 0 : -Infinity));
  const strictly: typeof excess = (a, b) => excess(a, b, scale) + scale.gap / 2;
  const reduced: VoiceGroup[] = groups.length <= BATCH ? [...groups] : [];
  for (let start = reduced.length; start < groups.length; start += BATCH)
    reduced.push(...joinedBy(strictly, groups.slice(start, start + BATCH)));
  return joinedBy(unlikeness, joinedBy(excess, reduced));
}
