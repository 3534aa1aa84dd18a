// The store of a recogniser's features: an array for each set, `bandwidth`, and for an audit `facts`, which is JSON.
import { decodeUtf8 } from '../../core/text/text.js';
import type { WorkOptions } from '../../core/work/work.js';
import type { KnownFacts } from '../../corpus/audit/inspect-corpus.js';
import type { AudioFacts } from '../../corpus/audit/inspect-utterance.js';
import { cellAt, type Corpus } from '../../corpus/corpus.js';
import { buildStore, type BuiltStore, type StorePlan } from '../../store/build-store.js';
import type { ArrayPlan } from '../../store/shards/shard-writer.js';
import type { Store } from '../../store/store.js';
import { planCopies, type AugmentedCopies } from './augmented-copies.js';
import { planExtraction } from './extraction-plan.js';
import { extractionSize } from './extraction-size.js';
import { maskKey } from './speech-masks.js';
import { arrayOfSet, speechTask, type FeatureSet, type SpeechInput } from './speech-task.js';

export interface SpeechOptions extends WorkOptions, Pick<StorePlan<unknown>, 'onTally'> {
  readonly augment?: AugmentedCopies;
  /** Also keeps what an audit needs of each recording. */
  readonly withFacts?: boolean;
  /** From `utteranceKeys`, if the caller has them. */
  readonly keys?: readonly string[];
}

/** Bad files are left out and listed. */
export async function buildSpeechFeatures(
  corpus: Corpus,
  out: string,
  sets: readonly FeatureSet[],
  options: SpeechOptions,
): Promise<BuiltStore> {
  const { withFacts = false, onTally, keys } = options;
  const augment = await planCopies(options.augment);
  const extraction = { settings: sets[0].settings, dtype: 'float32', augment, keys, skipBad: true } as const;
  const size = await extractionSize(corpus, out, extraction, options);
  const plan = await planExtraction(corpus, extraction, options);
  const versions = (augment?.described.copies ?? 0) + 1;
  const described = sets.map(({ settings, masks }) => ({ settings, suppliedMasks: masks && true }));
  const arrays: ArrayPlan[] = [
    ...sets.map((_, set) => ({ name: arrayOfSet(set), dtype: 'float32' as const })),
    { name: 'bandwidth', dtype: 'float32', rowShape: [1] },
  ];
  if (withFacts) arrays.push({ name: 'facts', dtype: 'uint8', rowShape: [1] });
  const idOf = (item: number): string => cellAt(corpus.table, 'id', Math.floor(item / versions));
  const speechPlan: StorePlan<SpeechInput> = {
    ...plan,
    arrays,
    provenance: { kind: 'speech-features', sets: described, augment: augment?.described },
    recipe: [plan.recipe, described],
    size: size && { ...size, bytesOf: (item) => sets.length * size.bytesOf(item) },
    keyOf: (item) =>
      [plan.keyOf(item), ...sets.map(({ masks }) => masks && maskKey(masks, idOf(item)))].join(' '),
    task: speechTask,
    inputFor(indices) {
      const { utterances, items, augment } = plan.inputFor(indices);
      return { utterances, items, augment, sets, withFacts };
    },
    onTally,
  };
  return buildStore(out, speechPlan, options);
}

/** The facts that such a store holds. `items` has the item of each row, or -1. */
export function storedFacts(store: Store, items: Int32Array): KnownFacts {
  return {
    has: (row) => items[row] >= 0 && store.rowCount(items[row], 'facts') > 0,
    get: (row) =>
      JSON.parse(decodeUtf8(store.read(items[row], { array: 'facts' }).data as Uint8Array)) as AudioFacts,
  };
}
