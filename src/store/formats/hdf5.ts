// HDF5 through the optional h5wasm package: a dataset for each item, at the path that its id gives.
import type * as H5 from 'h5wasm';
import { messageOf, SonorantError } from '../../core/errors.js';
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import type { ByteSource } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import {
  bytesPerRow,
  checkReadSize,
  isShape,
  readNumbers,
  rowBlocks,
  rowCountOf,
  type RangedArray,
} from '../../core/io/ranged-array.js';
import { ARRAY_OF, viewBytes, type Dtype } from '../../core/arrays/tensor.js';
import { partialName } from '../store-folder.js';
import { writeChunks } from './write-chunks.js';
import { damagedArchive, type ArchiveContext, type ArchiveEntry, type NamedArray } from './archive.js';
import { escapeId, unescapeId } from './escape-id.js';
import { chunksOf } from './inflate.js';

/** In a variable, so that bundlers leave this optional package alone. */
const PACKAGE = 'h5wasm/node';
const SIGNATURE = '137,72,68,70,13,10,26,10';
const CLASS = { integer: 0, float: 1, string: 3, enum: 8 };
/** Deflate, shuffle, Fletcher-32, SZIP, N-bit and scale-offset. Others, such as LZF, are plug-ins. */
const LAST_BUILT_IN_FILTER = 6;
/** Unwritten parts of a dataset take no room, so a tiny file can claim any size. Deflate alone reaches 1,032. */
const MOST_EXPANSION = 4096;
const CHUNK_BYTES = 1 << 18;

async function loadH5wasm(): Promise<typeof H5> {
  const h5 = (await import(PACKAGE).catch((cause: unknown) => {
    throw new SonorantError('unsupported', {
      problem: 'HDF5 needs the optional package h5wasm, which is not installed.',
      remedy: 'Run `npm install h5wasm` beside Sonorant, or use .npz.',
      cause,
    });
  })) as typeof H5;
  // By default the library prints its errors and returns garbage.
  (await h5.ready).activate_throwing_error_handler();
  return h5;
}

/** The last line of the library's trace is the cause. */
function causeOf(error: unknown): string {
  return [...messageOf(error).matchAll(/\(\): (.*)/g)].at(-1)?.[1] ?? messageOf(error).split('\n')[0];
}

function reading<Result>(where: string, operation: () => Result): Result {
  try {
    return operation();
  } catch (error) {
    if (error instanceof SonorantError) throw error;
    throw damagedArchive(where, `The HDF5 library cannot read it (${causeOf(error)}).`);
  }
}

/** The signature may follow a user block of 512 bytes or a larger power of two, as in MATLAB's files. */
export function isHdf5(source: ByteSource): boolean {
  return [0, 512, 1024, 2048, 4096].some(
    (at) => at + 8 <= source.size && String(source.read(at, 8)) === SIGNATURE,
  );
}

function openDataset({ Module }: typeof H5, dataset: H5.Dataset, where: string): RangedArray {
  const { type, size, signed, shape, vlen, virtual_sources: sources } = dataset.metadata;
  const refuse = (problem: string, remedy: string): never => {
    throw new SonorantError('unsupported', { where, problem, remedy });
  };
  const plugin = dataset.filters.find(({ id }) => id > LAST_BUILT_IN_FILTER);
  if (plugin)
    refuse(
      `It is compressed with the plug-in ${plugin.name || plugin.id}.`,
      'Write it with gzip or no compression: h5repack -f GZIP=4 does so.',
    );
  if (sources?.length) refuse('It is a virtual dataset, made of other files.', 'Import those files.');
  const dtype = `${type === CLASS.float ? 'float' : signed ? 'int' : 'uint'}${8 * size}` as Dtype;
  if (
    vlen ||
    ![CLASS.integer, CLASS.float, CLASS.enum].includes(type) ||
    !(dtype in ARRAY_OF) ||
    !isShape(shape)
  ) {
    return refuse('It is not an array of numbers.', 'Save each item as a dataset of floats or integers.');
  }
  return {
    dtype,
    shape,
    // Dataset.slice knows no float16, so the bytes are fetched directly.
    read: (start, end) =>
      reading(where, () => {
        const bytes = (end - start) * bytesPerRow({ dtype, shape });
        if (bytes === 0) return new ARRAY_OF[dtype](0);
        checkReadSize(bytes, where);
        const pointer = Module._malloc(bytes);
        if (!pointer)
          throw new SonorantError('limit', {
            where,
            problem: 'One row is too large to read.',
            remedy: 'Divide the array.',
          });
        try {
          const along = (first: number, rest: (size: number) => number): bigint[] | null =>
            shape.length > 0 ? shape.map((size, axis) => BigInt(axis === 0 ? first : rest(size))) : null;
          const [count, offset, strides] = [
            along(end - start, (size) => size),
            along(start, () => 0),
            along(1, () => 1),
          ];
          Module.get_dataset_data(dataset.file_id, dataset.path, count, offset, strides, BigInt(pointer));
          return viewBytes(Module.HEAPU8.slice(pointer, pointer + bytes), dtype);
        } finally {
          Module._free(pointer);
        }
      }),
  };
}

export async function* readHdf5(source: ByteSource, context: ArchiveContext): AsyncGenerator<ArchiveEntry> {
  const h5 = await loadH5wasm();
  const file = reading(source.name, () => new h5.File(files().path.resolve(source.name), 'r'));
  let claimed = 0;
  try {
    for (const name of reading(source.name, () => file.paths())) {
      const where = `${source.name}: ${name}`;
      const found = reading(where, () => file.get(name));
      if (found instanceof h5.Group) continue;
      if (!(found instanceof h5.Dataset)) {
        context.skip(where);
        continue;
      }
      const { size, shape } = reading(where, () => found.metadata);
      claimed += (shape ?? []).reduce((bytes, length) => bytes * length, size);
      if (claimed > MOST_EXPANSION * source.size)
        throw damagedArchive(where, 'It claims far more data than its file holds.');
      yield {
        id: unescapeId(name, name.includes('/') ? 'archive' : 'flat'),
        where,
        open: () => reading(where, () => openDataset(h5, found, where)),
        texts: () => reading(where, () => Array.from(found.value as ArrayLike<unknown>, String)),
      };
    }
  } finally {
    reading(source.name, () => file.close());
  }
}

/** Slashes make groups, unless one of those would have the name of an item, as `a` may be for `a/b`. */
export function hdf5Name(id: string, isItem: (id: string) => boolean): string {
  const nested = escapeId(id, 'archive');
  const clashes = [...id.matchAll(/\//g)].some(({ index }) => isItem(id.slice(0, index)));
  return clashes || !nested.includes('/') ? escapeId(id, 'flat') : nested;
}

/** h5wasm stamps each object with the time and has no option to stop it, so `Date.now` is fixed during one call. */
function undated<Result>(operation: () => Result): Result {
  const now = Date.now;
  Date.now = () => 0;
  try {
    return operation();
  } finally {
    Date.now = now;
  }
}

function writeDataset(file: H5.File, { name, array }: NamedArray): void {
  const shape = [...array.shape];
  const rows = rowCountOf(array);
  const blocks = [...rowBlocks(array)];
  if (blocks.length === 1) return void file.create_dataset({ name, shape, data: readNumbers(array) });
  // h5wasm can fill a dataset in parts only if it is chunked, and so can grow.
  const rest = shape.slice(1);
  const chunks = [Math.min(rows, Math.ceil(CHUNK_BYTES / bytesPerRow(array))), ...rest];
  const dataset = file.create_dataset({
    name,
    shape: [0, ...rest],
    maxshape: shape,
    chunks,
    data: readNumbers(array, 0, 0),
  });
  dataset.resize(shape);
  for (const [start, end] of blocks) dataset.write_slice([[start, end]], readNumbers(array, start, end));
}

/** float16 is widened to float32, since h5wasm cannot write it. */
export async function writeHdf5(
  path: string,
  arrays: Iterable<NamedArray>,
  signal?: AbortSignal,
): Promise<void> {
  const h5 = await loadH5wasm();
  const sink = files().createOutput(path);
  // The library writes only to a path of its own, which is then copied under the rules of every output.
  const draft = files().path.resolve(files().path.dirname(path), partialName());
  let where = path;
  try {
    const file = undated(() => new h5.File(draft, 'w'));
    try {
      const groups = new Set<string>();
      for (const named of arrays) {
        await yieldToEvents();
        throwIfCancelled(signal);
        where = `${path}: ${named.name}`;
        for (const { index } of named.name.matchAll(/\//g)) {
          const group = named.name.slice(0, index);
          if (!groups.has(group)) undated(() => file.create_group(group));
          groups.add(group);
        }
        undated(() => writeDataset(file, named));
      }
    } finally {
      undated(() => file.close());
    }
    const written = files().open(draft);
    await writeChunks(sink, chunksOf(written), signal).finally(() => written.close());
  } catch (error) {
    if (error instanceof SonorantError) throw error;
    throw new SonorantError('io', {
      where,
      problem: `The HDF5 library cannot write it (${causeOf(error)}).`,
      remedy: 'Check that the disk has room.',
    });
  } finally {
    sink.abort();
    files().remove(draft);
  }
}
