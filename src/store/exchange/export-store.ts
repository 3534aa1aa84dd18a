import { SonorantError } from '../../core/errors.js';
import { encodeNpyHeader } from '../../core/io/npy.js';
import { checkChoice } from '../../core/options.js';
import { files } from '../../core/platform.js';
import type { RangedArray } from '../../core/io/ranged-array.js';
import { recordAt, textAt } from '../../core/text/table.js';
import { elementCount } from '../../core/arrays/tensor.js';
import { encodeLines } from '../../core/text/text-lines.js';
import { counted, listSome } from '../../core/text/text.js';
import { note, reportProgress, warn, type WorkOptions } from '../../core/work/work.js';
import { encodeCsv } from '../../corpus/csv/csv-writer.js';
import { byteBlocks, type NamedArray } from '../formats/archive.js';
import { escapeId, type NamingRule } from '../formats/escape-id.js';
import { hdf5Name, writeHdf5 } from '../formats/hdf5.js';
import { writeKaldi } from '../formats/kaldi-write.js';
import { encodeNpz } from '../formats/numpy.js';
import { dataDirectoryKeys } from './kaldi-export-keys.js';
import { idsFileOf } from './stacked.js';
import { tarSample } from '../formats/webdataset.js';
import { writeNpyFolder } from './write-npy-folder.js';
import { storedArray } from '../open-store.js';
import { encodeSafetensorsHeader } from '../records/safetensors.js';
import type { Store } from '../store.js';
import { encodeWebDataset, type TarSample } from '../formats/tar-writer.js';
import { writeChunks, type Chunks } from '../formats/write-chunks.js';

export const EXPORT_FORMATS = [
  'npy-folder',
  'npy',
  'npz',
  'safetensors',
  'hdf5',
  'kaldi',
  'tar',
  'csv',
] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface ExportStoreOptions extends WorkOptions {
  /** By default from the extension. A path with none is a folder of .npy files. */
  readonly format?: ExportFormat;
  /** By default `features`, or in a tar all. */
  readonly array?: string;
  /** Writes items of one row or one column as 1-D arrays, as Kaldi keeps i-vectors and alignments. */
  readonly vectors?: boolean;
  /**
   * Gives Kaldi's archive the keys that a data directory has, which start with the speaker where sorting needs
   * it. By default it has them if an `utt2spk` beside it does.
   */
  readonly speakerPrefix?: boolean;
}

export interface ExportedStore {
  readonly format: ExportFormat;
  readonly items: number;
  readonly files: readonly string[];
  /** How many ids the format could not hold as they are. `importStore` restores them. */
  readonly escapedIds: number;
}

const FORMAT_OF_EXTENSION = new Map<string, ExportFormat>([
  ['', 'npy-folder'],
  ['.npy', 'npy'],
  ['.npz', 'npz'],
  ['.safetensors', 'safetensors'],
  ['.h5', 'hdf5'],
  ['.hdf5', 'hdf5'],
  ['.ark', 'kaldi'],
  ['.scp', 'kaldi'],
  ['.tar', 'tar'],
  ['.csv', 'csv'],
]);

const NAMING: Partial<Record<ExportFormat, NamingRule>> = {
  'npy-folder': 'folder',
  npy: 'line',
  npz: 'archive',
  kaldi: 'kaldi',
  tar: 'tar',
};

function formatFor(out: string): ExportFormat {
  const isFolder = /[/\\]$/.test(out) || files().stat(out)?.kind === 'folder';
  const format = FORMAT_OF_EXTENSION.get(isFolder ? '' : files().path.extname(out).toLowerCase());
  if (format) return format;
  throw new SonorantError('bad-option', {
    where: out,
    problem: 'No format has this extension.',
    remedy: `Use ${[...FORMAT_OF_EXTENSION.keys()].slice(1).join(', ')}, or end in a slash for a folder of .npy files.`,
  });
}

function asVector(array: RangedArray, id: string): RangedArray {
  const { dtype, shape } = array;
  if (elementCount(shape.slice(1)) === 1 || shape[0] === 0) return { ...array, shape: [shape[0]] };
  if (shape[0] === 1)
    return {
      dtype,
      shape: [elementCount(shape)],
      read: (start, end) => array.read(0, 1).subarray(start, end),
    };
  throw new SonorantError('bad-option', {
    where: `item "${id}"`,
    problem: `It is ${shape.join(' × ')}, which is not a vector.`,
    remedy: 'Leave out `vectors`.',
  });
}

/** The shape of all items as one array: items × dimensions if each has one row, else items × frames × …. */
function stackedShape(store: Store, array?: string): number[] {
  const counts = store.rowCounts(array);
  const other = counts.findIndex((count) => count !== counts[0]);
  if (other < 0)
    return [store.length, ...(counts[0] === 1 ? [] : [counts[0]]), ...store.array(array).rowShape];
  throw new SonorantError('bad-option', {
    problem: `One .npy file needs items of one length, but "${store.idAt(0)}" has ${counted(counts[0], 'row')} and "${store.idAt(other)}" has ${counts[other]}.`,
    remedy: 'Export to .npz, or to a folder for a .npy file each.',
  });
}

function* headerThenData(header: Uint8Array, arrays: Iterable<NamedArray>): Generator<Uint8Array> {
  yield header;
  for (const { array } of arrays) yield* byteBlocks(array);
}

/** Writes a store in another tool's format, in flat memory: one array for each id, frames × dimensions. */
export async function exportStore(
  store: Store,
  out: string,
  options: ExportStoreOptions = {},
): Promise<ExportedStore> {
  const format = checkChoice('format', options.format ?? formatFor(out), EXPORT_FORMATS);
  const { name: chosen, dtype } = store.array(options.array);
  const { signal } = options;
  const naming = NAMING[format];
  const keys = format === 'kaldi' ? dataDirectoryKeys(store, out, options) : undefined;
  function nameAt(index: number): string {
    if (keys) return textAt(keys, index);
    const id = store.idAt(index);
    if (format === 'hdf5') return hdf5Name(id, (other) => store.indexOf(other) >= 0);
    return naming ? escapeId(id, naming) : id;
  }
  const write = (path: string, chunks: Chunks): Promise<void> =>
    writeChunks(files().createOutput(path), chunks, signal);

  function arrayAt(index: number, name = chosen): RangedArray {
    const array = storedArray(store, index, name);
    return options.vectors ? asVector(array, store.idAt(index)) : array;
  }
  function* each<Value>(valueAt: (index: number) => Value, isShown = true): Generator<Value> {
    for (let index = 0; index < store.length; index++) {
      if (isShown && index % 64 === 0) reportProgress(options, 'export', index, store.length);
      yield valueAt(index);
    }
  }
  const arrays = each((index): NamedArray => ({ name: nameAt(index), array: arrayAt(index) }));
  const inTar = options.array === undefined ? store.arrays.map(({ name }) => name) : [chosen];
  const sampleAt = (index: number): TarSample =>
    tarSample(
      nameAt(index),
      new Map(inTar.map((name) => [name, arrayAt(index, name)])),
      recordAt(store.table, index),
    );
  const stem = out.replace(/\.(ark|scp)$/i, '');
  const written =
    format === 'kaldi'
      ? [/\.scp$/i.test(out) ? `${stem}.ark` : out, `${stem}.scp`]
      : format === 'npy'
        ? [out, idsFileOf(out)]
        : [out];

  const writers: Record<ExportFormat, () => Promise<void>> = {
    'npy-folder': () => writeNpyFolder(out, arrays, signal),
    async npy() {
      const header = encodeNpyHeader(dtype, stackedShape(store, chosen));
      const ids = files().createOutput(written[1]);
      try {
        await write(out, headerThenData(header, arrays));
        await writeChunks(ids, encodeLines(each(nameAt, false)));
      } finally {
        ids.abort();
      }
    },
    npz: () => write(out, encodeNpz(arrays)),
    safetensors() {
      const header = encodeSafetensorsHeader(
        each((index) => ({ name: nameAt(index), ...arrayAt(index) }), false),
      );
      return write(out, headerThenData(header, arrays));
    },
    hdf5: () => writeHdf5(out, arrays, signal),
    kaldi: () => writeKaldi(written[0], written[1], arrays, signal),
    tar: () => write(out, encodeWebDataset(each(sampleAt))),
    csv() {
      const { columns } = store.table;
      const rows = each((index) => columns.map((column) => textAt(column, index)));
      return write(
        out,
        encodeCsv(
          columns.map(({ name }) => name),
          rows,
        ),
      );
    },
  };
  await writers[format]();
  reportProgress(options, 'export', store.length, store.length);

  const others = store.arrays.map(({ name }) => name).filter((name) => name !== chosen);
  if (options.array === undefined && others.length > 0 && format !== 'tar' && format !== 'csv') {
    note(
      options,
      `Wrote the array "${chosen}". The store also has ${listSome(others)}: choose with \`array\`.`,
    );
  }
  let escapedIds = 0;
  for (const isEscaped of each((index) => !keys && nameAt(index) !== store.idAt(index), false))
    escapedIds += Number(isEscaped);
  if (escapedIds > 0)
    warn(options, `Characters that this format cannot hold became %XX in ${counted(escapedIds, 'id')}.`);
  return { format, items: store.length, files: written, escapedIds };
}
