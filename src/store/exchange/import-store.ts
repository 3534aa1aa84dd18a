import { SonorantError } from '../../core/errors.js';
import { checkChoice } from '../../core/options.js';
import { files } from '../../core/platform.js';
import type { TextOptions } from '../../core/io/text-file.js';
import { columnOf, columnTexts, recordAt, type Table } from '../../core/text/table.js';
import { ARRAY_OF, type Dtype } from '../../core/arrays/tensor.js';
import { counted, formatCount, listSome } from '../../core/text/text.js';
import { note, warn, workOf, type WorkOptions } from '../../core/work/work.js';
import type { ArchiveContext, ArchiveEntry, Sample } from '../formats/archive.js';
import { blocksOf, vectorCheck } from './imported-rows.js';
import { openArchive } from './read-archive.js';
import { idsFileOf, readIds, unstack } from './stacked.js';
import { idLookup } from '../id-lookup.js';
import { STORE_DTYPES, type Store, type StoreDtype } from '../store.js';
import { writeStore, type StoreItem } from '../write-store.js';
import { readManifestColumns } from './manifest-columns.js';

export interface ImportStoreOptions extends WorkOptions, TextOptions {
  /** A corpus, a CSV with an `id` column or a Kaldi `utt2spk`, whose columns are attached by id. */
  readonly manifest?: string;
  /** The one array of an archive to import, which holds an item in each row as a lone .npy file does. */
  readonly matrix?: string;
  /** The ids of such rows: a text or .npy file, or an array beside `matrix`. By default the manifest's, in order. */
  readonly ids?: string;
  /** The stored type of `features`, or of a tar's only array. By default that of the first item. */
  readonly dtype?: StoreDtype;
  /** Whether a 1-D array is one row, as an embedding is, or a value for each frame. By default floats are a row. */
  readonly vectorsAs?: 'row' | 'column';
}

export interface ImportedStore {
  readonly store: Store;
  /** How many files or members held no array and were left out. */
  readonly skipped: number;
  /** How many rows of the manifest matched no item. */
  readonly unmatchedRows: number;
}

const NAMED_IN_WARNINGS = 3;

/** Whether a store that took its type from an array of `first` may round the values of a later one. */
function isRounded(later: Dtype, first: Dtype): boolean {
  const [size, firstSize] = [later, first].map((dtype) => ARRAY_OF[dtype].BYTES_PER_ELEMENT);
  return first.startsWith('float') && later !== first && size >= firstSize;
}

/** Yields the one entry of this name, and keeps its file open until then. */
async function* entryNamed(
  path: string,
  name: string,
  context: ArchiveContext,
): AsyncGenerator<ArchiveEntry> {
  const archive = await openArchive(path, context);
  const others: string[] = [];
  try {
    for await (const entry of 'entries' in archive ? archive.entries : []) {
      if (entry.id === name) {
        yield entry;
        return;
      }
      others.push(entry.id);
    }
  } finally {
    archive.close();
  }
  throw new SonorantError('bad-option', {
    where: path,
    problem: `There is no array "${name}".`,
    remedy: `Name one of: ${listSome(others, 12)}.`,
  });
}

/** The ids of a stacked array's rows, from the first place that has them. */
async function stackedIds(
  path: string,
  options: ImportStoreOptions,
  context: ArchiveContext,
  manifest?: Table,
): Promise<string[] | undefined> {
  const { ids, matrix } = options;
  if (ids !== undefined && matrix !== undefined && !files().stat(ids)) {
    for await (const entry of entryNamed(path, ids, context)) if (entry.texts) return await entry.texts();
  }
  if (ids !== undefined) return readIds(ids, options);
  const beside = files().stat(idsFileOf(path)) ? idsFileOf(path) : undefined;
  const origin = beside ?? options.manifest;
  note(
    options,
    `Each row of ${path} is an item, with its id ${origin ? `from ${origin}, in order` : 'the row number'}.`,
  );
  return beside ? readIds(beside, options) : manifest && columnTexts(manifest, 'id');
}

async function* samplesOf(
  path: string,
  options: ImportStoreOptions,
  context: ArchiveContext,
  manifest?: Table,
): AsyncGenerator<Sample> {
  const archive = await openArchive(path, context);
  try {
    const isStacked = options.matrix !== undefined || ('entries' in archive && archive.isStacked);
    if (options.ids !== undefined && !isStacked) {
      const remedy = 'Leave out `ids`, or name the array of items with `matrix`.';
      throw new SonorantError('bad-option', {
        where: path,
        problem: 'Its arrays have ids of their own.',
        remedy,
      });
    }
    if ('samples' in archive && !isStacked) yield* archive.samples;
    const ids = isStacked ? await stackedIds(path, options, context, manifest) : undefined;
    const all = 'entries' in archive ? archive.entries : [];
    for await (const entry of options.matrix === undefined
      ? all
      : entryNamed(path, options.matrix, context)) {
      const array = await entry.open();
      if (isStacked) yield* unstack(array, entry.where, ids);
      else
        yield {
          id: entry.id,
          where: entry.where,
          arrays: new Map([['features', array]]),
          columns: new Map(),
        };
    }
  } finally {
    archive.close();
  }
}

/**
 * Reads other tools' arrays into a store, in flat memory: .npy (a folder, or one file with an item in each
 * row), .npz, safetensors, HDF5, Kaldi ark or scp, and WebDataset tar. Several inputs are joined in order.
 */
export async function importStore(
  inputs: string | readonly string[],
  out: string,
  options: ImportStoreOptions = {},
): Promise<ImportedStore> {
  const paths = [inputs].flat();
  const { dtype, vectorsAs, signal, encoding, onEvent } = options;
  if (dtype !== undefined) checkChoice('dtype', dtype, STORE_DTYPES);
  if (vectorsAs !== undefined) checkChoice('vectorsAs', vectorsAs, ['row', 'column']);
  const manifest =
    options.manifest === undefined
      ? undefined
      : await readManifestColumns(options.manifest, { ...workOf(options), encoding });
  const rowOf = manifest && idLookup(columnOf(manifest, 'id'), options.manifest ?? '');
  const named: string[] = [];
  let skipped = 0;
  const skip = (name: string): void => void (skipped++ < NAMED_IN_WARNINGS && named.push(name));
  const dtypes: Record<string, StoreDtype> = {};
  const firstDtypes = new Map<string, Dtype>();
  const checkVector = vectorCheck(vectorsAs);
  let rounded = 0;

  function columnsFor({ id, where, columns }: Sample): Record<string, string> {
    const row = rowOf?.(id);
    if (row === -1) {
      const remedy = 'Add it, or import without the manifest.';
      throw new SonorantError('mismatch', {
        where,
        problem: `${options.manifest} has no row with the id "${id}".`,
        remedy,
      });
    }
    return { ...Object.fromEntries(columns), ...(manifest && recordAt(manifest, row ?? 0)) };
  }

  async function* items(): AsyncGenerator<StoreItem> {
    let count = 0;
    for (const path of paths) {
      for await (const sample of samplesOf(
        path,
        options,
        { scratch: out, signal, skip, encoding, onEvent },
        manifest,
      )) {
        const names = [...sample.arrays.keys()];
        if (names.length === 0) {
          skip(sample.where);
          continue;
        }
        if (count++ === 0 && dtype) dtypes[names.length === 1 ? names[0] : 'features'] = dtype;
        for (const [name, array] of sample.arrays) {
          checkVector(name, array, sample.where);
          const first = firstDtypes.get(name);
          if (!first) firstDtypes.set(name, array.dtype);
          else if (!Object.hasOwn(dtypes, name) && isRounded(array.dtype, first)) rounded++;
        }
        const arrays = [...sample.arrays].map(([name, array]) => [name, blocksOf(array, vectorsAs)] as const);
        yield { id: sample.id, arrays: Object.fromEntries(arrays), columns: columnsFor(sample) };
      }
    }
    if (count > 0) return;
    throw new SonorantError('bad-data', {
      where: listSome(paths),
      problem: `There are no arrays here${skipped > 0 ? `, only other files such as ${named[0]}` : ''}.`,
      remedy: 'For audio, use `extractFeatures`.',
    });
  }

  const store = await writeStore(out, items(), { dtypes, signal, provenance: { kind: 'import' } });
  if (skipped > 0)
    warn(options, `Left out ${counted(skipped, 'file')} with no array, such as ${listSome(named)}.`);
  if (rounded > 0)
    warn(
      options,
      `Rounded ${counted(rounded, 'array')} to the first item's narrower type. Choose with \`dtype\`.`,
    );
  const unmatchedRows = manifest ? manifest.length - store.length : 0;
  if (unmatchedRows > 0)
    warn(options, `${options.manifest}: no item has the id of ${formatCount(unmatchedRows)} of its rows.`);
  return { store, skipped, unmatchedRows };
}
