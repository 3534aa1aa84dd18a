// What names hide: one person under two of them, and clips under the wrong one.
import { pickRows, rowOf, type Frames } from '../../core/arrays/matrix.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { cellAt } from '../../corpus/corpus.js';
import { groupBy } from '../../corpus/turns/turn.js';
import type { LeakCheck } from '../../data/splits/find-leaks.js';
import { dot, indexOfLargest } from '../../numeric/vectors.js';
import type { Store } from '../../store/store.js';
import { findVoices } from './find-voices.js';
import { forEachProducts, groupsOf, numbered, unitVectors } from './voice-vectors.js';

export interface VoiceLeakOptions extends Omit<WorkOptions, 'executor'> {
  /** What the report calls an item of a split, both counted from 0. By default its store and id. */
  readonly whereIs?: (split: number, item: number) => string;
}

/** A clip that does not sound like the rest of its speaker's. */
export interface MisfiledClip {
  readonly id: string;
  readonly where: string;
  readonly speaker: string;
  /** The speaker whom it fits, if any. */
  readonly soundsLike?: string;
}

export interface VoiceLeaks {
  /** The voices that are in several splits under different names, or under none. */
  readonly check: LeakCheck;
  readonly misfiled: readonly MisfiledClip[];
}

/** A clip's mean cosine with a speaker's others, as a share of their median. */
const FIT = {
  /** Below this it is not theirs. */
  stranger: 0.4,
  /** Nor below this, if it is at or above this for another speaker, and much closer to them. */
  usual: 0.75,
};
const MUCH_CLOSER = 0.15;
/** With fewer clips, there is no telling which is the odd one. */
const LEAST_CLIPS = 3;
const MOST_LISTED = 1000;

/** By row, the clips that do not fit their speaker, each with a row of the speaker whom it does fit. */
async function findMisfits(
  units: Frames,
  speakers: readonly string[],
  work: WorkOptions,
): Promise<Map<number, number | undefined>> {
  const labels = numbered(speakers);
  const { means, sizes } = groupsOf(units, labels);
  const fits = Array.from(
    labels,
    (own, row) => (sizes[own] * dot(rowOf(units, row), rowOf(means, own)) - 1) / (sizes[own] - 1),
  );
  const members = [...groupBy([...labels.keys()], (row) => labels[row]).values()];
  const usual = members.map((rows) =>
    speakers[rows[0]] && rows.length >= LEAST_CLIPS
      ? Float64Array.from(rows, (row) => fits[row]).sort()[rows.length >> 1]
      : NaN,
  );
  const suspects = [...labels.keys()].filter((row) => fits[row] < FIT.usual * usual[labels[row]]);
  const misfits = new Map<number, number | undefined>();
  await forEachProducts(pickRows(units, suspects), means, work, (cosines, i) => {
    const row = suspects[i];
    cosines[labels[row]] = -Infinity;
    const other = indexOfLargest(cosines);
    const fitsOther =
      cosines[other] >= Math.max(FIT.usual * (usual[other] || usual[labels[row]]), fits[row] + MUCH_CLOSER);
    if (fitsOther || fits[row] < FIT.stranger * usual[labels[row]])
      misfits.set(row, fitsOther ? members[other][0] : undefined);
  });
  return misfits;
}

/**
 * Compares splits by voice, given a store of embeddings for each, as `embedCorpus` writes. One split is enough for
 * finding misfiled clips. The findings are a model's, so listen before you act on them.
 */
export async function findVoiceLeaks(
  splits: readonly Store[],
  options: VoiceLeakOptions = {},
): Promise<VoiceLeaks> {
  if (splits.length === 0) return { check: { of: 'voice', count: 0, leaks: [] }, misfiled: [] };
  const { whereIs = (split, item) => `${splits[split].path}, "${splits[split].idAt(item)}"` } = options;
  const { units, items } = unitVectors(splits, options);
  const clips = items
    .flatMap((own, split) =>
      own.map((item) => ({ split, item, speaker: cellAt(splits[split].table, 'speaker', item) })),
    )
    .map((clip, row) => ({ ...clip, row, id: splits[clip.split].idAt(clip.item) }));
  const misfits = await findMisfits(
    units,
    clips.map(({ speaker }) => speaker),
    options,
  );
  const misfiled = Array.from(misfits, ([row, like]) => {
    const { id, split, item, speaker } = clips[row];
    return { id, where: whereIs(split, item), speaker, soundsLike: clips[like ?? -1]?.speaker || undefined };
  });
  if (splits.length === 1) return { check: { of: 'voice', count: 0, leaks: [] }, misfiled };

  // A misfiled clip goes with the speaker whom it fits.
  const keys = clips.map(
    ({ row }) => clips[misfits.has(row) ? (misfits.get(row) ?? -1) : row]?.speaker || row,
  );
  const { labels, isDoubtful } = await findVoices(units, numbered(keys), options);
  if (isDoubtful)
    warn(options, 'The voices do not stand apart, so only the closest were taken for one person.');
  const leaks = [...groupBy(clips, ({ row }) => labels[row]).values()].flatMap((voice) => {
    const names = [...new Set(voice.map(({ speaker, id }) => speaker || id))];
    const bySplit = [...groupBy(voice, ({ split }) => split).values()];
    // One name in two splits is found without listening.
    if (bySplit.length === 1 || (names.length === 1 && voice[0].speaker)) return [];
    const places = bySplit.map((own) => ({
      where: whereIs(own[0].split, own[0].item),
      utterances: own.length,
    }));
    return [{ value: names.slice(0, 4).join(' = ') + (names.length > 4 ? ' = …' : ''), places }];
  });
  return { check: { of: 'voice', count: leaks.length, leaks: leaks.slice(0, MOST_LISTED) }, misfiled };
}
