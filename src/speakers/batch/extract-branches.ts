import { SonorantError } from '../../core/errors.js';
import { columnOf, textAt } from '../../core/text/table.js';
import { counted, formatCount } from '../../core/text/text.js';
import { reportProgress, warn, type WorkEvent, type WorkOptions } from '../../core/work/work.js';
import { whereIs, type Corpus } from '../../corpus/corpus.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import type { Store } from '../../store/store.js';
import { EXTRACTION_STAGE } from '../../extraction/features/extraction-plan.js';
import { extractFeatures, type ExtractFeaturesOptions } from '../../extraction/features/extract-features.js';

/** A recording that was left out, and why. */
export interface Skipped {
  readonly id: string;
  readonly where: string;
  readonly problem: string;
}

/** A corpus's features, in a store for each stream. */
export interface BranchStores {
  readonly stores: readonly Store[];
  /** For each stream, the item of each row of the corpus, or -1. */
  readonly items: readonly Int32Array[];
  /** Whether every stream could use this row. */
  readonly has: (row: number) => boolean;
  readonly skipped: readonly Skipped[];
}

type Options = WorkOptions & Pick<ExtractFeaturesOptions, 'augment'> & { readonly stage: string };

/** Extracts into stores whose paths start with `prefix`. The caller closes them, and calls `settleSkipped`. */
export async function extractBranches(
  corpus: Corpus,
  streams: readonly { readonly features: FeatureSettings }[],
  prefix: string,
  options: Options,
): Promise<BranchStores> {
  const ids = columnOf(corpus.table, 'id');
  // The user's own columns play no part, and could clash with those of augmented copies.
  const columns = corpus.table.columns.filter(({ name }) => name !== 'original' && name !== 'copy');
  const plain = { ...corpus, table: { ...corpus.table, columns } };
  const versions = (options.augment?.copies ?? 0) + 1;
  const skipped = new Map<number, Skipped>();
  const stores: Store[] = [];

  for (const [stream, { features }] of streams.entries()) {
    function onEvent(event: WorkEvent): void {
      if (event.type === 'progress' && event.stage === EXTRACTION_STAGE)
        reportProgress(options, options.stage, stream + event.done / event.total, streams.length);
    }
    const extracted = await extractFeatures(plain, `${prefix}-${stream}`, {
      ...options,
      settings: features,
      skipBad: true,
      onEvent,
    });
    stores.push(extracted.store);
    if (stream === 0) for (const message of extracted.audioWarnings) warn(options, message);
    for (const { index, message } of extracted.skipped) {
      const row = Math.floor(index / versions);
      const where = whereIs(corpus, row);
      const problem = message.startsWith(`${where}: `) ? message.slice(where.length + 2) : message;
      if (!skipped.has(row)) skipped.set(row, { id: textAt(ids, row), where, problem });
    }
  }
  const rows = { length: corpus.table.length };
  return {
    stores,
    items: stores.map((store) => Int32Array.from(rows, (_, row) => store.indexOf(textAt(ids, row)))),
    has: (row) => !skipped.has(row),
    skipped: [...skipped].sort(([a], [b]) => a - b).map(([, item]) => item),
  };
}

const MOST_LISTED = 20;

/** The bad files of all these corpora: refused in one error, or with `skipBad` reported and returned. */
export function settleSkipped(
  parts: readonly Pick<BranchStores, 'skipped'>[],
  options: WorkOptions & { readonly skipBad?: boolean; readonly cache?: string },
): Skipped[] {
  const byPlace = new Map(
    parts.flatMap(({ skipped }) => skipped.map((item) => [`${item.where} ${item.id}`, item] as const)),
  );
  const skipped = [...byPlace.values()];
  if (skipped.length === 0) return skipped;
  const lines = skipped.slice(0, MOST_LISTED).map(({ where, problem }) => `\n  ${where}: ${problem}`);
  if (skipped.length > MOST_LISTED)
    lines.push(`\n  … and ${formatCount(skipped.length - MOST_LISTED)} more.`);
  const recordings = counted(skipped.length, 'recording');
  if (!options.skipBad) {
    throw new SonorantError('bad-data', {
      problem: `${recordings} cannot be used:${lines.join('')}\n`,
      remedy: `Mend or remove ${skipped.length > 1 ? 'them' : 'it'}, or pass \`skipBad\`. ${options.cache === undefined ? 'Nothing was changed.' : 'Finished work is kept.'}`,
    });
  }
  warn(options, `Skipped ${recordings}:${lines.join('')}`);
  return skipped;
}

export function closeBranches(parts: readonly BranchStores[]): void {
  for (const store of parts.flatMap(({ stores }) => stores)) store.close();
}
