// A corpus made ready to score: features for each classical branch, or a network's embeddings.
import { columnOf, textAt } from '../../core/text/table.js';
import { reportProgress, warn, type WorkEvent, type WorkOptions } from '../../core/work/work.js';
import { whereIs, type Corpus } from '../../corpus/corpus.js';
import { audioWarningsOf } from '../../extraction/features/tallies.js';
import { buildSpeechFeatures, type SpeechOptions } from '../../extraction/features/build-speech.js';
import { arrayOfSet } from '../../extraction/features/speech-task.js';
import { EXTRACTION_STAGE } from '../../extraction/features/extraction-plan.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { frameTiming } from '../../features/spectra/framing.js';
import type { BuiltStore } from '../../store/build-store.js';
import { openStoreWith } from '../../store/open-store.js';
import { referenceTo } from '../../store/store-reference.js';
import type { Store } from '../../store/store.js';
import type { EncodeOptions } from '../encoders/encoder.js';
import { preparedUbmOf } from '../encoders/statistics-encoder.js';
import { networkOf, statisticsBranches, type Recogniser } from '../recogniser-model.js';
import { severalVoices } from '../recogniser/enroll.js';
import { storeEvidence } from './embed-corpus.js';
import { FACTS } from './encode-tasks.js';
import type { StoredRows } from './sides.js';
import type { Skipped } from './skipped.js';
import { MASK_STAGE, storeSpeechMasks } from './speech-masks.js';

/** A corpus as a store for each branch. They may be views of one. */
export interface BranchStores {
  readonly stores: readonly Store[];
  /** For each branch, the item of each row of the corpus, or -1. */
  readonly items: readonly Int32Array[];
  /** Whether every branch could use this row. */
  readonly has: (row: number) => boolean;
  /** By row, in order. */
  readonly failed: ReadonlyMap<number, Skipped & { readonly isSilent: boolean }>;
  /** Of a row that it has. The speech is that which the last branch kept. */
  readonly factOf: (fact: (typeof FACTS)[number], row: number) => number;
}

type Options = WorkOptions & { readonly stage: string };

function gatherStores(
  corpus: Corpus,
  stores: readonly Store[],
  skipped: BuiltStore['skipped'],
  versions: number,
): Omit<BranchStores, 'factOf'> {
  const ids = columnOf(corpus.table, 'id');
  const failed = new Map<number, Skipped & { readonly isSilent: boolean }>();
  for (const { index, message, reason } of skipped) {
    const row = Math.floor(index / versions);
    const where = whereIs(corpus, row);
    const problem = message.startsWith(`${where}: `) ? message.slice(where.length + 2) : message;
    if (!failed.has(row))
      failed.set(row, { id: textAt(ids, row), where, problem, isSilent: reason === 'silence' });
  }
  const items = Int32Array.from({ length: corpus.table.length }, (_, row) =>
    failed.has(row) ? -1 : stores[0].indexOf(textAt(ids, row)),
  );
  return {
    stores,
    items: stores.map(() => items),
    has: (row) => !failed.has(row),
    failed: new Map([...failed].sort(([a], [b]) => a - b)),
  };
}

export function skippedOf(
  { failed }: Pick<BranchStores, 'failed'>,
  exceptSilent = false,
): { readonly skipped: Skipped[] } {
  const listed = [...failed.values()].filter(({ isSilent }) => !(exceptSilent && isSilent));
  return { skipped: listed.map(({ id, where, problem }) => ({ id, where, problem })) };
}

/** Refuses to enroll from recordings that blend two voices, as a mix of two people would match them both. */
export function checkSingleVoices(corpus: Corpus, { items, has, factOf }: BranchStores): void {
  const row = items[0].findIndex((_, at) => has(at) && factOf('hasSeveralVoices', at) > 0);
  if (row >= 0) throw severalVoices(whereIs(corpus, row));
}

/** A stage's progress, and its coded warnings. The others are about bad files, which are reported together later. */
function eventsOf(options: Options, stage: string, part: number, parts: number): (event: WorkEvent) => void {
  return (event) => {
    if (event.type === 'progress' && event.stage === stage)
      reportProgress(options, options.stage, part + event.done / event.total, parts);
    if (event.type === 'warning' && event.code !== undefined && part === 0) options.onEvent?.(event);
  };
}

/** Extracts into stores whose paths start with `prefix`. The caller closes them, and calls `settleSkipped`. */
export async function extractBranches(
  corpus: Corpus,
  branches: readonly { readonly features: FeatureSettings }[],
  prefix: string,
  options: Options & Omit<SpeechOptions, 'onTally'> & Pick<Recogniser, 'segmenter'>,
): Promise<BranchStores> {
  // The user's own columns play no part, and could clash with those of augmented copies.
  const columns = corpus.table.columns.filter(({ name }) => name !== 'original' && name !== 'copy');
  const plain = { ...corpus, table: { ...corpus.table, columns } };
  const { segmenter } = options;
  const masks: BuiltStore[] = [];
  const blended = new Set<number>();
  let built: BuiltStore;
  try {
    for (const [i, { features }] of branches.entries()) {
      if (!segmenter) break;
      const recipe = { segmenter, settings: features, needsSpeech: true };
      const work = { ...options, skipBad: true, onEvent: eventsOf(options, MASK_STAGE, i, branches.length) };
      masks.push(await storeSpeechMasks(plain, `${prefix}-${i}-speech`, recipe, work));
    }
    const sets = branches.map(({ features }, i) => ({
      settings: features,
      masks: masks[i] && referenceTo(masks[i].store),
    }));
    built = await buildSpeechFeatures(plain, `${prefix}-features`, sets, {
      ...options,
      onEvent: eventsOf(options, EXTRACTION_STAGE, 0, 1),
      onTally: (name, item) => name === 'independent' && blended.add(item),
    });
  } finally {
    for (const { store } of masks) store.close();
  }
  built.store.close();
  for (const message of audioWarningsOf(built.tallies)) warn(options, message);
  const gathered = gatherStores(
    corpus,
    branches.map((_, i) => openStoreWith(built.store.path, { array: arrayOfSet(i), unmapped: true })),
    [...masks, built].flatMap(({ skipped }) => skipped),
    (options.augment?.copies ?? 0) + 1,
  );
  const { stores, items } = gathered;
  const last = branches.length - 1;
  const facts = {
    speechSeconds: (row: number) =>
      stores[last].rowCount(items[last][row]) * frameTiming(branches[last].features).frameShift,
    bandwidth: (row: number) => stores[0].read(items[0][row], { array: 'bandwidth' }).data[0],
    hasSeveralVoices: (row: number) => Number(blended.has(items[0][row])),
  };
  return { ...gathered, factOf: (fact, row) => facts[fact](row) };
}

/** The same for any recogniser that takes audio. */
export async function encodeCorpus(
  recogniser: Recogniser,
  corpus: Corpus,
  prefix: string,
  options: Options & { readonly forms?: EncodeOptions },
): Promise<BranchStores> {
  if (!networkOf(recogniser))
    return extractBranches(corpus, statisticsBranches(recogniser), prefix, {
      ...options,
      segmenter: recogniser.segmenter,
    });
  const { forms = {} } = options;
  const out = [prefix, ...(['warped', 'narrowed'] as const).filter((form) => forms[form])].join('-');
  const built = await storeEvidence(recogniser, corpus, out, forms, {
    ...options,
    onEvent: eventsOf(options, options.stage, 0, 1),
  });
  const gathered = gatherStores(corpus, [built.store], built.skipped, 1);
  return {
    ...gathered,
    factOf: (fact, row) =>
      built.store.read(gathered.items[0][row], { array: 'facts' }).data[FACTS.indexOf(fact)],
  };
}

/** Whether a network found any of these rows to have come through a telephone. */
export function hasTelephoneRows(
  { stores: [store], items: [items] }: BranchStores,
  rows: ArrayLike<number>,
  all = false,
): boolean {
  if (store.provenance.kind !== 'evidence') return false;
  const narrow = Array.from(rows, (row) => items[row])
    .filter((item) => item >= 0)
    .map((item) => store.rowCount(item, 'full') === 0);
  return all ? narrow.length > 0 && narrow.every(Boolean) : narrow.some(Boolean);
}

export function storedRows(
  model: Pick<Recogniser, 'streams'>,
  { stores, items }: Pick<BranchStores, 'stores' | 'items'>,
): StoredRows {
  const sources = model.streams.map((branch, i) => ({
    store: referenceTo(stores[i]),
    ...(branch.encoder
      ? ({ holds: 'embeddings' } as const)
      : ({ holds: 'speech', ubm: preparedUbmOf(branch) } as const)),
  }));
  return { sources, items };
}

export function closeBranches(parts: readonly BranchStores[]): void {
  for (const store of parts.flatMap(({ stores }) => stores)) store.close();
}
