// Aligned same-word pairs on disk: a store with an item for each pair, holding its path and its cost.
import { SonorantError } from '../../core/errors.js';
import { createSha256, fingerprint, hexDigest } from '../../core/fingerprint.js';
import { refuseLaterVersion } from '../../core/io/format-version.js';
import { indexRange } from '../../core/random.js';
import {
  categoriesOf,
  columnOf,
  textAt,
  textColumn,
  type Categories,
  type Table,
} from '../../core/text/table.js';
import { bytesOf } from '../../core/arrays/tensor.js';
import { indexTexts } from '../../core/text/text-index.js';
import type { DtwOptions } from '../../numeric/dtw-input.js';
import type { DtwAlignment } from '../../numeric/dtw.js';
import { isStore } from '../../store/description.js';
import { openStore } from '../../store/open-store.js';
import type { ArrayPlan } from '../../store/shards/shard-writer.js';
import { referenceTo, storeAt, type StoreReference } from '../../store/store-reference.js';
import type { Store } from '../../store/store.js';
import type { Items } from '../items/items.js';
import { datasetFingerprint, hasTrait } from '../dataset/recipe.js';
import { selectItems } from '../items/select-items.js';
import type { LabelledPairList } from './different-word-pairs.js';
import { tokenFrames } from '../tokens/token-frames.js';

export const WORD_PAIRS_KIND = 'word-pairs';
export const WORD_PAIRS_VERSION = 1;
export const WORD_PAIR_ARRAYS: readonly ArrayPlan[] = [
  { name: 'path', dtype: 'int32', rowShape: [2] },
  { name: 'cost', dtype: 'float64', rowShape: [1] },
];

export interface WordPairSettings {
  /** The tokens' array that holds the frames. */
  readonly array: string;
  /** Frames at each end of a token that are context only. No path enters them. */
  readonly margin: number;
  /** How the tokens' own frames are aligned. */
  readonly dtw: Required<DtwOptions>;
  /** How many times the paths have been replaced by re-alignment. */
  readonly realignments: number;
}

export interface WordPairProvenance extends WordPairSettings {
  readonly kind: typeof WORD_PAIRS_KIND;
  readonly version: number;
  /** Identifies the tokens. */
  readonly tokens: string;
  /** Identifies the pairs and their first alignment. Re-alignment keeps it. */
  readonly origin: string;
}

/**
 * Same-word pairs and their DTW paths. `first` and `second` are positions in `tokens`; `words` and `speakers`
 * label each token, with '' for one that is in no pair.
 */
export interface WordPairs extends LabelledPairList, WordPairSettings {
  readonly length: number;
  readonly tokens: Items;
  /** Where the paths and costs are. */
  readonly store: StoreReference;
}

/** A fingerprint cannot cover a user's code, so tokens that passed through it are identified by their frames. */
export async function identifyTokens(tokens: Items, array: string): Promise<string> {
  if (!hasTrait(tokens, 'opaque')) return datasetFingerprint(tokens);
  const hasher = createSha256();
  for (let token = 0; token < tokens.length; token++)
    hasher.update(bytesOf((await tokenFrames(tokens, array, token)).data));
  return fingerprint([datasetFingerprint(tokens), hexDigest(hasher)]);
}

export function wordPairTable(tokens: Items, { first, second, words, speakers }: LabelledPairList): Table {
  const column = (
    name: string,
    side: Uint32Array,
    text: (token: number, pair: number) => string,
  ): Table['columns'][number] => textColumn(name, Array.from(side, text));
  const labelIn =
    ({ names, codes }: Categories) =>
    (token: number): string =>
      names[codes[token]];
  const columns = [
    column('id', first, (_, pair) => String(pair)),
    column('first', first, (token) => tokens.idAt(token)),
    column('second', second, (token) => tokens.idAt(token)),
    column('word', first, labelIn(words)),
    column('speaker1', first, labelIn(speakers)),
    column('speaker2', second, labelIn(speakers)),
  ];
  return { length: first.length, columns };
}

export function provenanceOf(store: Store): WordPairProvenance {
  const { kind, version } = store.provenance;
  if (kind === WORD_PAIRS_KIND) refuseLaterVersion(store.path, version, WORD_PAIRS_VERSION);
  if (kind === WORD_PAIRS_KIND && version === WORD_PAIRS_VERSION)
    return store.provenance as unknown as WordPairProvenance;
  throw new SonorantError('bad-file', {
    where: store.path,
    problem: 'This store does not hold word pairs.',
    remedy: 'Make them with `alignWordPairs`.',
  });
}

/** What made the pairs at a path that is about to be written, if it holds any. Refuses a store of anything else. */
export function savedPairsAt(path: string): WordPairProvenance | undefined {
  if (!isStore(path)) return undefined;
  const store = openStore(path);
  store.close();
  if (store.provenance.kind === WORD_PAIRS_KIND) return provenanceOf(store);
  throw new SonorantError('conflict', {
    where: path,
    problem: 'This store holds something other than word pairs.',
    remedy: 'Name a new folder for the pairs.',
  });
}

/** The pairs of a store that is known to be of these tokens. Closes the store. */
export function wordPairsIn(store: Store, tokens: Items): WordPairs {
  const { array, margin, dtw, realignments } = provenanceOf(store);
  const ids = indexTexts(columnOf(tokens.table(), 'id'));
  const [words, speakers] = [0, 1].map(() => new Array<string>(tokens.length).fill(''));
  const [first, second] = ['first', 'second'].map((side, i) => {
    const [id, word, speaker] = [side, 'word', `speaker${i + 1}`].map((name) =>
      columnOf(store.table, name, store.path),
    );
    return indexRange(store.length).map((pair) => {
      const token = ids.rowOf(textAt(id, pair));
      if (words[token] === '') [words[token], speakers[token]] = [textAt(word, pair), textAt(speaker, pair)];
      return token;
    });
  });
  store.close();
  // This retires the thread's copy of the store that was there before, so pairs from before are refused.
  const reference = referenceTo(storeAt(referenceTo(store)));
  const labels = {
    words: categoriesOf(textColumn('word', words)),
    speakers: categoriesOf(textColumn('speaker', speakers)),
  };
  return {
    length: first.length,
    tokens,
    store: reference,
    first,
    second,
    ...labels,
    array,
    margin,
    dtw,
    realignments,
  };
}

/** Opens the pairs that `alignWordPairs` or `sonorant pairs` saved, with their latest paths. */
export async function openWordPairs(path: string, tokens: Items): Promise<WordPairs> {
  const store = openStore(path);
  const provenance = provenanceOf(store);
  if (provenance.tokens === (await identifyTokens(tokens, provenance.array)))
    return wordPairsIn(store, tokens);
  throw new SonorantError('mismatch', {
    where: path,
    problem: 'These pairs were aligned on other tokens or features.',
    remedy: 'Pass the tokens that they were made from, or align these afresh.',
  });
}

/** One pair's cost and paths. The paths count each token's frames from its start, margin included. */
export function wordPairAlignment(pairs: WordPairs, pair: number): DtwAlignment {
  const store = storeAt(pairs.store);
  const { rows, data } = store.read(pair, { array: 'path' });
  const [path1, path2] = [new Int32Array(rows), new Int32Array(rows)];
  for (let step = 0; step < rows; step++) {
    path1[step] = data[2 * step];
    path2[step] = data[2 * step + 1];
  }
  const [cost] = store.read(pair, { array: 'cost' }).data;
  return { cost, normalisedCost: cost / rows, path1, path2 };
}

/** The positions of the tokens that are in some pair, ascending. */
export function pairedPositions({
  tokens,
  first,
  second,
}: Pick<WordPairs, 'tokens' | 'first' | 'second'>): Uint32Array {
  const paired = new Uint8Array(tokens.length);
  for (const side of [first, second]) for (const token of side) paired[token] = 1;
  return indexRange(tokens.length).filter((token) => paired[token]);
}

/** The tokens that batches draw on, each once however many pairs it is in. Fit a scaler on these. */
export function pairedTokens(pairs: WordPairs): Items {
  return selectItems(pairs.tokens, pairedPositions(pairs));
}
