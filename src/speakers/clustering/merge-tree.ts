// Average linkage by cosine, from groups of utterances up to one.
import { rowOf, type Frames } from '../../core/arrays/matrix.js';
import { indexRange } from '../../core/random.js';
import { reportProgress, type WorkOptions } from '../../core/work/work.js';
import { disjointSets } from '../../numeric/disjoint-sets.js';
import { multiply } from '../../numeric/multiply.js';
import { dot, indexOfLargest } from '../../numeric/vectors.js';
import { forEachProducts, groupsOf, numbered, type VoiceGroups } from './voice-vectors.js';

/** The groups that hold `a` and `b` become one. `cosine` is the mean across them. */
export interface Merge {
  readonly a: number;
  readonly b: number;
  readonly cosine: number;
}

/** Up to this many groups, every pair's cosine is held, in 67 MB, and the tree is exact. */
export const MOST_EXACT = 4096;
const NEIGHBOURS = 12;
const STAGE = 'Comparing voices';

/** The likeness of a joined pair to a third group, from each one's own and from that between them, and the three sizes. */
type Linkage = (toA: number, toB: number, between: number, a: number, b: number, third: number) => number;

/** By following nearest neighbours until two are each other's (Murtagh, 1983). Overwrites `likeness`. */
function chainMerges(likeness: Frames, given: Float64Array, linkage: Linkage): Merge[] {
  const { rows: count, data } = likeness;
  const sizes = given.slice();
  for (let i = 0; i < count; i++) data[i * count + i] = -Infinity;
  const merges: Merge[] = [];
  const chain: number[] = [];
  while (merges.length < count - 1) {
    if (chain.length === 0) chain.push(0);
    const [last, before] = [chain[chain.length - 1], chain[chain.length - 2]];
    const row = rowOf(likeness, last);
    const nearest = indexOfLargest(row);
    if (before === undefined || row[nearest] > row[before]) {
      chain.push(nearest);
      continue;
    }
    chain.length -= 2;
    const [a, b] = [Math.min(last, before), Math.max(last, before)];
    const between = row[before];
    merges.push({ a, b, cosine: between });
    for (let i = 0; i < count; i++) {
      data[a * count + i] = data[i * count + a] = linkage(
        data[a * count + i],
        data[b * count + i],
        between,
        sizes[a],
        sizes[b],
        sizes[i],
      );
      data[i * count + b] = -Infinity;
    }
    sizes[a] += sizes[b];
  }
  return merges;
}

function exactMerges({ means, sizes }: VoiceGroups): Merge[] {
  const cosines = multiply(means, means, { transposeB: true });
  return chainMerges(cosines, sizes, (toA, toB, _, a, b) => {
    const share = a / (a + b);
    return share * toA + (1 - share) * toB;
  });
}

/**
 * Each group's cluster among `count`, by the joins that add least to the clusters' scatter (Ward, 1963). So a stray
 * utterance tends to go before two people are joined. There may be up to MOST_EXACT groups.
 */
export function reduceByScatter({ means, sizes }: VoiceGroups, count: number): Int32Array {
  const likeness = multiply(means, means, { transposeB: true });
  const { rows, data } = likeness;
  const squares = sizes.map((_, i) => data[i * rows + i]);
  for (let a = 0; a < rows; a++) {
    for (let b = 0; b < rows; b++)
      data[a * rows + b] =
        (2 * data[a * rows + b] - (squares[a] + squares[b])) / (1 / sizes[a] + 1 / sizes[b]);
  }
  const merges = chainMerges(
    likeness,
    sizes,
    (toA, toB, between, a, b, third) =>
      ((a + third) * toA + (b + third) * toB - third * between) / (a + b + third),
  );
  return labelsAfter(merges.sort((p, q) => q.cosine - p.cosine).slice(0, rows - count), rows);
}

function nearestTo(a: number, cosines: Float32Array): Merge[] {
  const nearest: Merge[] = [];
  let least = (cosines[a] = -Infinity);
  for (let b = 0; b < cosines.length; b++) {
    if (cosines[b] <= least) continue;
    const at = nearest.findIndex(({ cosine }) => cosine < cosines[b]);
    nearest.splice(at < 0 ? nearest.length : at, 0, { a, b, cosine: cosines[b] });
    if (nearest.length > NEIGHBOURS) nearest.pop();
    if (nearest.length === NEIGHBOURS) least = nearest[NEIGHBOURS - 1].cosine;
  }
  return nearest;
}

/**
 * An approximation for many groups: joins near neighbours, closest first, while the mean cosine across stays as high
 * as three in four groups have with their nearest. Overwrites the groups.
 */
async function neighbourMerges(
  { means, sizes }: VoiceGroups,
  work: WorkOptions,
  onRow: () => void,
): Promise<Merge[]> {
  const lists: Merge[][] = [];
  await forEachProducts(means, means, work, (cosines, row) => {
    lists.push(nearestTo(row, cosines));
    onRow();
  });
  // The allowance is for the kernel's rounding, which differs from that of `dot`.
  const floor = Float32Array.from(lists, ([best]) => best.cosine).sort()[means.rows >> 2] - 1e-5;
  const pairs = lists.flatMap((list) => list.filter(({ cosine }) => cosine >= floor));
  const sets = disjointSets(means.rows);
  const merges: Merge[] = [];
  for (const pair of pairs.sort((p, q) => q.cosine - p.cosine)) {
    const [a, b] = [sets.firstOf(pair.a), sets.firstOf(pair.b)].sort((p, q) => p - q);
    const [kept, other] = [rowOf(means, a), rowOf(means, b)];
    const cosine = a === b ? -Infinity : dot(kept, other);
    if (cosine < floor) continue;
    merges.push({ a, b, cosine });
    sets.join(a, b);
    sizes[a] += sizes[b];
    for (let i = 0; i < kept.length; i++) kept[i] += ((other[i] - kept[i]) * sizes[b]) / sizes[a];
  }
  return merges;
}

/** The cluster of each of `count` groups after some merges, numbered from 0. */
export function labelsAfter(merges: readonly Merge[], count: number): Int32Array {
  const sets = disjointSets(count);
  for (const { a, b } of merges) sets.join(a, b);
  return numbered(indexRange(count).map((group) => sets.firstOf(group)));
}

/** Every merge, closest first. Time goes as the square of the number of groups, and memory as that number. */
export async function mergeTree(
  groups: VoiceGroups,
  work: WorkOptions,
  mostExact = MOST_EXACT,
): Promise<Merge[]> {
  const count = groups.sizes.length;
  let merges: Merge[] = [];
  let compared = 0;
  for (;;) {
    const labels = labelsAfter(merges, count);
    const left = groupsOf(groups.means, labels, groups.sizes);
    const { rows } = left.means;
    const members = new Int32Array(rows);
    labels.forEach((label, group) => (members[label] = group));
    const onRow = (): void =>
      reportProgress(work, STAGE, (compared += rows), Math.max(1.5 * count ** 2, compared + rows));
    const found = rows <= mostExact ? exactMerges(left) : await neighbourMerges(left, work, onRow);
    merges = merges.concat(found.map(({ a, b, cosine }) => ({ a: members[a], b: members[b], cosine })));
    if (rows <= mostExact) break;
  }
  if (compared > 0) reportProgress(work, STAGE, compared, compared);
  return merges.sort((p, q) => q.cosine - p.cosine);
}
