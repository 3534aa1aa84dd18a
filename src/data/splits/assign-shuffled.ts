// Assigns whole groups to parts. With n[p][c] items of class c in part p, whose share is r[p], it minimises
//
//   Σ_p ( Σ_c n[p][c]² + n[p]² ) / r[p],
//
// which is least when every class, and the total, is divided in the given shares. For single items of one
// class, adding each where it costs least is Sainte-Laguë apportionment, which is exact.
import { shuffleInPlace, type Random } from '../../core/random.js';
import type { GroupContents } from './group-contents.js';

const SWAPS_A_GROUP = 200;
const MOST_SWAP_WORK = 4_000_000;

/** The part of each group. All shares are positive, and there are at least as many groups as shares. */
export function assignShuffled(
  contents: GroupContents,
  shares: readonly number[],
  random: Random,
): Uint16Array {
  const { sizes, starts, classes, counts, classCount, strata } = contents;
  const parts = new Uint16Array(sizes.length);
  const held = shares.map(() => new Float64Array(classCount));
  const totals = new Float64Array(shares.length);
  const members = new Uint32Array(shares.length);

  function costOfAdding(group: number, part: number): number {
    let cost = sizes[group] * (2 * totals[part] + sizes[group]);
    for (let i = starts[group]; i < starts[group + 1]; i++)
      cost += counts[i] * (2 * held[part][classes[i]] + counts[i]);
    return cost / shares[part];
  }
  function tally(group: number, part: number, sign: number): void {
    totals[part] += sign * sizes[group];
    members[part] += sign;
    for (let i = starts[group]; i < starts[group + 1]; i++) held[part][classes[i]] += sign * counts[i];
  }
  /** Returns the change in cost. */
  function move(group: number, to: number): number {
    tally(group, parts[group], -1);
    const change = costOfAdding(group, to) - costOfAdding(group, parts[group]);
    tally(group, (parts[group] = to), 1);
    return change;
  }
  function addWhereCheapest(group: number): void {
    let least = Infinity;
    for (let part = 0; part < shares.length; part++) {
      const cost = costOfAdding(group, part);
      if (cost >= least) continue;
      least = cost;
      parts[group] = part;
    }
    tally(group, parts[group], 1);
  }
  function fillEmpty(part: number): void {
    let best = { group: 0, change: Infinity };
    for (let group = 0; group < sizes.length; group++) {
      const from = parts[group];
      if (members[from] < 2) continue;
      // The jitter lets the seed choose among equals.
      const change = move(group, part) * (1 + 1e-9 * random.uniform());
      move(group, from);
      if (change < best.change) best = { group, change };
    }
    move(best.group, part);
  }
  /** Moves a group to the part of another, or swaps the two, if either lowers the cost. */
  function tryExchange(first: number, second: number): void {
    const [from, to] = [parts[first], parts[second]];
    if (from === to) return;
    const moved = move(first, to);
    if (moved < -1e-6 && members[from] > 0) return;
    if (moved + move(second, from) < -1e-6) return;
    move(second, to);
    move(first, from);
  }

  // One class at a time, so that one class's rounding error is corrected by the next.
  for (const stratum of shuffleInPlace([...strata], random)) {
    shuffleInPlace(stratum.slice(), random).forEach(addWhereCheapest);
  }
  shares.forEach((_, part) => members[part] === 0 && fillEmpty(part));
  if (sizes.every((size) => size === 1)) return parts;

  // The greedy pass leaves errors when groups differ in size or classes. Random moves and swaps reduce them.
  const entriesAGroup = starts[sizes.length] / sizes.length;
  const tries = Math.min(SWAPS_A_GROUP * sizes.length, MOST_SWAP_WORK / entriesAGroup);
  const occupied = strata.filter((stratum) => stratum.length > 0);
  for (let i = 0; i < tries; i++) {
    const stratum = occupied[random.integer(occupied.length)];
    const draw = (): number =>
      i % 2 ? stratum[random.integer(stratum.length)] : random.integer(sizes.length);
    tryExchange(draw(), draw());
  }
  return parts;
}
