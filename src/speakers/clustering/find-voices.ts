// Where to cut the tree. The best cosine differs from 0.3 to 0.6 between corpora, so the utterances choose it.
import { pickRows, type Frames } from '../../core/arrays/matrix.js';
import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import { formatCount } from '../../core/text/text.js';
import type { WorkOptions } from '../../core/work/work.js';
import { indexOfLargest } from '../../numeric/vectors.js';
import { labelsAfter, mergeTree, MOST_EXACT, reduceByScatter, type Merge } from './merge-tree.js';
import { forEachProducts, groupsOf } from './voice-vectors.js';

export interface Voices {
  /** The voice of each utterance, from 0 in order of first appearance. */
  readonly labels: Int32Array;
  readonly silhouette: number;
  /** The voices do not stand apart, so only the surest merges were made. */
  readonly isDoubtful: boolean;
}

/** The cuts that are tried, as mean cosines. Above the first, groups are one voice, and below the last they are two. */
const CUTS = Array.from({ length: 21 }, (_, i) => 0.65 - 0.02 * i);
/** One utterance for each of many people gives a silhouette below this. */
const LEAST_SILHOUETTE = 0.15;
/** A silhouette cannot speak for one cluster. There is one if the last merge is this close, and no cut is this clear. */
const ONE_VOICE = { cosine: 0.4, silhouette: 0.4 };
const MOST_SAMPLED = 2000;
const MOST_GROUPS = 200_000;

export function checkGroupCount(count: number, where?: string): void {
  if (count <= MOST_GROUPS) return;
  throw new SonorantError('limit', {
    where,
    problem: `There are ${formatCount(count)} voices to compare, and the limit is ${formatCount(MOST_GROUPS)}.`,
    remedy: 'Divide the corpus, or name with `group` a column whose utterances are of one voice.',
  });
}

/** The mean of (b − a) / max(a, b), for mean distances a to an utterance's own cluster and b to the next (Rousseeuw, 1987). */
async function silhouetteOf(units: Frames, labels: Int32Array, work: WorkOptions): Promise<number> {
  const { means, sizes } = groupsOf(units, labels);
  if (sizes.length === 1) return 0;
  const count = Math.min(units.rows, MOST_SAMPLED);
  // Spaced by the golden ratio, which keeps step with no order that a corpus may have.
  const sample = Array.from({ length: count }, (_, i) =>
    count === units.rows ? i : Math.floor(units.rows * ((i * 0.618033988749895) % 1)),
  );
  const accompanied = sample.filter((row) => sizes[labels[row]] > 1);
  let total = 0;
  await forEachProducts(pickRows(units, accompanied), means, work, (cosines, i) => {
    const own = labels[accompanied[i]];
    const within = ((1 - cosines[own]) * sizes[own]) / (sizes[own] - 1);
    cosines[own] = -Infinity;
    const across = 1 - cosines[indexOfLargest(cosines)];
    total += (across - within) / Math.max(across, within, 1e-6);
  });
  return total / count;
}

async function clearestCut(
  merges: readonly Merge[],
  cutAfter: (made: number) => Promise<Voices>,
): Promise<Voices> {
  const cuts: Voices[] = [];
  for (const made of new Set(CUTS.map((cut) => merges.findLastIndex(({ cosine }) => cosine >= cut) + 1)))
    cuts.push(await cutAfter(made));
  const best = cuts[indexOfLargest(cuts.map(({ silhouette }) => silhouette))];
  if ((merges.at(-1)?.cosine ?? 1) >= ONE_VOICE.cosine && best.silhouette < ONE_VOICE.silhouette)
    return cutAfter(merges.length);
  return best.silhouette >= LEAST_SILHOUETTE ? best : { ...cuts[0], isDoubtful: true };
}

/** Clusters unit vectors. Those of one group, numbered from 0 in order of appearance, stay together. */
export async function findVoices(
  units: Frames,
  groupOf: Int32Array,
  options: WorkOptions & { readonly count?: number },
): Promise<Voices> {
  const groups = groupsOf(units, groupOf);
  const { length } = groups.sizes;
  checkGroupCount(length);
  if (options.count !== undefined) checkInteger('`count`', options.count, 1, length);
  const merges = await mergeTree(groups, options);
  const voicesOf = async (labels: Int32Array): Promise<Voices> => ({
    labels,
    silhouette: await silhouetteOf(units, labels, options),
    isDoubtful: false,
  });
  function cutAfter(made: number): Promise<Voices> {
    const clusters = labelsAfter(merges.slice(0, made), length);
    return voicesOf(groupOf.map((group) => clusters[group]));
  }

  const found = await clearestCut(merges, cutAfter);
  const { count } = options;
  if (count === undefined) return found;
  const voices = groupsOf(units, found.labels);
  if (voices.sizes.length <= count || voices.sizes.length > MOST_EXACT) return cutAfter(length - count);
  // Further up the tree, alike people would be joined while stray utterances kept their places.
  const clusters = reduceByScatter(voices, count);
  return voicesOf(found.labels.map((voice) => clusters[voice]));
}
