// Normalisation by speaker or corpus: a first pass caches each item's moments, which are then added by group.
import { SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import { files } from '../../core/platform.js';
import { columnOf } from '../../core/text/table.js';
import type { WorkEvent, WorkOptions } from '../../core/work/work.js';
import { cellAt, whereIs, type Corpus } from '../../corpus/corpus.js';
import { addMoments, momentsFromRow, type Moments } from '../../features/normalise.js';
import { buildStore, type StorePlan } from '../../store/build-store.js';
import { makeCacheFolder } from '../../store/cache/cache-folder.js';
import type { ExtractionInput } from './extraction-task.js';

function checkSpeakers(corpus: Corpus): void {
  const { offsets } = columnOf(corpus.table, 'speaker', corpus.source);
  const row = offsets.findIndex((offset, i) => offset === offsets[i + 1]);
  if (row < 0) return;
  throw new SonorantError('bad-data', {
    where: whereIs(corpus, row),
    problem: 'It has no speaker to be normalised by.',
    remedy: 'Fill in the speaker column, or normalise by utterance.',
  });
}

/** The plan with each item normalised by its group. Its key changes with the group's moments. */
export async function withGroupMoments(
  plan: StorePlan<ExtractionInput>,
  corpus: Corpus,
  out: string,
  by: 'speaker' | 'corpus',
  work: WorkOptions,
): Promise<StorePlan<ExtractionInput>> {
  if (by === 'speaker') checkSpeakers(corpus);
  const folder = files().path.join(makeCacheFolder(`${files().path.resolve(out)}.cache`), 'moments');
  const firstPass: StorePlan<ExtractionInput> = {
    ...plan,
    stage: `Measuring each ${by}`,
    arrays: [{ name: 'moments', dtype: 'float64' }],
    inputFor: (items) => ({ ...plan.inputFor(items), momentsOnly: true }),
  };
  // The second pass meets the same bad files, and warns of them.
  const onEvent = (event: WorkEvent): void => (event.type === 'warning' ? undefined : work.onEvent?.(event));
  const { store } = await buildStore(folder, firstPass, { ...work, onEvent });

  const groupOf = (table: Corpus['table'], item: number): string =>
    by === 'speaker' ? cellAt(table, by, item) : '';
  const groups = new Map<string, Moments>();
  try {
    for (let item = 0; item < store.length; item++) {
      const moments = momentsFromRow(store.read(item).data);
      const group = groups.get(groupOf(store.table, item));
      if (group) addMoments(group, moments);
      else groups.set(groupOf(store.table, item), moments);
    }
  } finally {
    store.close();
  }

  const keys = new Map([...groups].map(([name, moments]) => [name, fingerprint(moments)]));
  return {
    ...plan,
    keyOf: (item) => `${plan.keyOf(item)} ${keys.get(groupOf(plan.table, item))}`,
    inputFor(indices) {
      const input = plan.inputFor(indices);
      const items = input.items.map((item, i) => ({
        ...item,
        moments: groups.get(groupOf(plan.table, indices[i])),
      }));
      return { ...input, items };
    },
  };
}
