import { files } from '../../core/platform.js';
import type { WorkOptions } from '../../core/work/work.js';
import { cellAt, utteranceAt, type Corpus } from '../../corpus/corpus.js';
import { utteranceKeys } from '../../corpus/utterance-key.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import type { StorePlan, StoreSize } from '../../store/build-store.js';
import type { ArrayPlan } from '../../store/shards/shard-writer.js';
import type { StoreReference } from '../../store/store-reference.js';
import { tableWithCopies, type CopyPlan } from './augmented-copies.js';
import { extractionTask, type ExtractionInput } from './extraction-task.js';
import { maskKey } from './speech-masks.js';

/** Raise this when the same settings come to give other values, so that older stores are computed again. */
const FEATURES_VERSION = 2;

export const EXTRACTION_STAGE = 'Extracting features';

const SECONDS_A_SHARD = 500;
const MOST_ITEMS_A_SHARD = 256;
/** Guesses at bytes for each second, which only size the shards. */
const LOSSLESS_BYTE_RATE = 20_000;
const LOSSY_BYTE_RATE = 4000;
const GUESSED_SECONDS = 5;
/** These formats can seek, so the segments of one file may go to different threads. */
const LOSSLESS = /\.(wav|flac|sph|aiff?|npy)$/i;

export interface Extraction {
  readonly settings: FeatureSettings;
  readonly dtype: 'float32' | 'float16';
  readonly masks?: StoreReference;
  readonly augment?: CopyPlan;
  readonly skipBad?: boolean;
  readonly size?: StoreSize;
  /** From `utteranceKeys`, if the caller has them. */
  readonly keys?: readonly string[];
}

export function guessSeconds(corpus: Corpus, row: number): number {
  const { path, start = 0, end, command, embeddedRow } = utteranceAt(corpus, row);
  if (end !== undefined) return end - start;
  if (command !== undefined || embeddedRow !== undefined) return GUESSED_SECONDS;
  try {
    const byteRate = LOSSLESS.test(path) ? LOSSLESS_BYTE_RATE : LOSSY_BYTE_RATE;
    return (files().stat(path)?.size ?? 0) / byteRate;
  } catch {
    return 0; // Its task reports what is wrong with the path.
  }
}

function arraysOf({ settings, dtype, masks }: Extraction): ArrayPlan[] {
  const arrays: ArrayPlan[] = [{ name: 'features', dtype }];
  if (settings.linear) arrays.push({ name: 'linear', dtype });
  if (settings.detectSpeech || masks) arrays.push({ name: 'speech', dtype: 'uint8', rowShape: [1] });
  if (settings.detectSpeech) arrays.push({ name: 'bandwidth', dtype: 'float32', rowShape: [1] });
  return arrays;
}

/** Says how a corpus divides into items and shards, and what each item depends on. */
export async function planExtraction(
  corpus: Corpus,
  extraction: Extraction,
  work: WorkOptions,
): Promise<StorePlan<ExtractionInput>> {
  const { settings, masks, augment, skipBad } = extraction;
  const versions = (augment?.described.copies ?? 0) + 1;
  const table = tableWithCopies(corpus, versions - 1);
  const rowOf = (item: number): number => Math.floor(item / versions);
  const pathAt = (row: number): string => cellAt(corpus.table, 'path', row);
  const continuesDecoding = (row: number): boolean =>
    corpus.kind !== 'parquet' && pathAt(row) === pathAt(row - 1) && !LOSSLESS.test(pathAt(row));
  const audioKeys = extraction.keys ?? (await utteranceKeys(corpus, work));
  const provenance = {
    kind: 'features',
    settings,
    augment: augment?.described,
    suppliedMasks: masks && true,
  };

  return {
    stage: EXTRACTION_STAGE,
    table,
    arrays: arraysOf(extraction),
    provenance,
    recipe: [
      FEATURES_VERSION,
      settings,
      Boolean(masks),
      augment?.described.settings,
      augment?.described.seed,
      corpus.maxOverrun, // What is cut under one allowance is an error under another.
    ],
    skipBad,
    size: extraction.size,
    task: extractionTask,
    keyOf(item) {
      const row = rowOf(item);
      const id = cellAt(corpus.table, 'id', row);
      const copy = item % versions;
      const isRandom = copy > 0 || settings.dither > 0;
      return [audioKeys[row], masks ? maskKey(masks, id) : '', isRandom ? `${copy} ${id}` : ''].join(' ');
    },
    costOf: (item) => Math.max(guessSeconds(corpus, rowOf(item)) / SECONDS_A_SHARD, 1 / MOST_ITEMS_A_SHARD),
    joinsPrevious: (item) => item % versions > 0 || continuesDecoding(rowOf(item)),
    inputFor(indices) {
      const places = new Map([...new Set(indices.map(rowOf))].map((row, place) => [row, place]));
      return {
        settings,
        masks,
        augment: augment?.forTasks,
        momentsOnly: false,
        utterances: Array.from(places.keys(), (row) => utteranceAt(corpus, row)),
        items: indices.map((item) => ({
          id: cellAt(table, 'id', item),
          utterance: places.get(rowOf(item)) as number,
          copy: item % versions,
        })),
      };
    },
  };
}
