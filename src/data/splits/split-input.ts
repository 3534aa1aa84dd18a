// A corpus and a store, seen alike by `splitCorpus`.
import { files } from '../../core/platform.js';
import { findColumn, selectRows, textAt, type TextColumn } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { note, type WorkOptions } from '../../core/work/work.js';
import { inspectCorpus } from '../../corpus/audit/inspect-corpus.js';
import { selectUtterances, type Corpus } from '../../corpus/corpus.js';
import { encodeCsv } from '../../corpus/csv/csv-writer.js';
import { listOfStore } from '../../corpus/read-item-list.js';
import { utteranceKeys } from '../../corpus/utterance-key.js';
import { encodeManifest } from '../../corpus/writers/write-manifest.js';
import { itemsOf, type StoreSubset } from '../../em/frame-source.js';
import type { Store } from '../../store/store.js';
import { storeDigests, storeSeconds } from './inspect-store.js';

export interface SplitMeasures {
  /** NaN for an unreadable item. */
  readonly seconds?: Float64Array;
  readonly digests: TextColumn;
}

/** Each function takes rows of `list`. */
export interface SplitInput {
  readonly list: Corpus;
  readonly contents: 'audio' | 'features';
  /** Where the paths lead, as seen from the folder of splits. */
  placeFrom(folder: string): string;
  /** Changes when the audio or the features do. */
  keys(rows: Uint32Array): Promise<unknown>;
  measure(rows: Uint32Array): Promise<SplitMeasures>;
  encode(rows: Uint32Array, folder: string): Iterable<Uint8Array>;
}

function corpusInput(corpus: Corpus, work: WorkOptions): SplitInput {
  return {
    list: corpus,
    contents: 'audio',
    placeFrom: (folder) => files().path.relative(folder, corpus.root),
    keys: (rows) => utteranceKeys(selectUtterances(corpus, rows), work),
    measure: (rows) => inspectCorpus(selectUtterances(corpus, rows), work),
    encode: (rows, folder) => encodeManifest(selectUtterances(corpus, rows), folder),
  };
}

/** Augmented copies are left out, so that a store splits as its corpus does and nothing is tested on a copy. */
function storeInput({ store, items: given }: StoreSubset, work: WorkOptions): SplitInput {
  const copies = findColumn(store.table, 'original') && findColumn(store.table, 'copy');
  const items = Uint32Array.from(given).filter((item) => !copies || textAt(copies, item) === '0');
  if (items.length < given.length) {
    const count = counted(given.length - items.length, 'augmented copy', 'augmented copies');
    note(work, `The splits list none of the ${count}. \`withCopies\` takes them along with a subset.`);
  }
  const columns = store.table.columns.filter(({ name }) => !copies || !['original', 'copy'].includes(name));
  const table = selectRows({ length: store.length, columns }, items);
  function* cells(rows: Uint32Array): Generator<string[]> {
    for (const row of rows) yield table.columns.map((column) => textAt(column, row));
  }
  return {
    list: { ...listOfStore(store), table },
    contents: 'features',
    placeFrom: () => '',
    keys: () => Promise.resolve(store.fingerprint),
    async measure(rows) {
      const chosen = { store, items: rows.map((row) => items[row]) };
      return { seconds: storeSeconds(chosen), digests: await storeDigests(chosen, work) };
    },
    encode: (rows) =>
      encodeCsv(
        columns.map(({ name }) => name),
        cells(rows),
      ),
  };
}

export function splitInput(data: Corpus | Store | StoreSubset, work: WorkOptions): SplitInput {
  return 'root' in data ? corpusInput(data, work) : storeInput(itemsOf(data), work);
}
