import { SonorantError } from '../../core/errors.js';
import type { ByteSource } from '../../core/io/files.js';
import { openNpy, readNpyHeader } from '../../core/io/npy.js';
import { files } from '../../core/platform.js';
import { bytesPerRow } from '../../core/io/ranged-array.js';
import { reusable } from '../../core/arrays/reusable.js';
import { elementCount, viewBytes, type NumberArray } from '../../core/arrays/tensor.js';
import { REBUILD_REMEDY, type ShardFile } from '../description.js';
import { shardName } from '../store-folder.js';
import type { StoreArray } from '../store.js';

/** Reads one shard file, which it opens when needed. */
export interface ShardReader {
  /**
   * Rows as stored, with float16 as its bits. A view of the mapping, where there is one. If they are wanted only
   * `briefly`, the next such read on this thread may overwrite them.
   */
  read(start: number, end: number, briefly?: boolean): NumberArray;
  close(): void;
}

// A thread keeps this many files open, over all stores. A mapping needs no descriptor, but Linux allows a
// process only 65,530 of them. The oldest goes first, which costs a read nothing and suits random access.
const mappings = { most: 8192, readers: new Set<ShardReader>() };
const descriptors = { most: 32, readers: new Set<ShardReader>() };

const takeBytes = reusable(Uint8Array);

function openShard(path: string, unmapped: boolean): ByteSource {
  if (files().stat(path)) return unmapped ? files().open(path) : files().map(path);
  throw new SonorantError('missing-file', {
    where: path,
    problem: 'This shard is gone: it was deleted, or the store was rewritten while it was open.',
    remedy: 'Open the store again, or run the command that made it again.',
  });
}

export function shardReader(
  folder: string,
  file: ShardFile,
  { dtype, rowShape }: StoreArray,
  unmapped = false,
): ShardReader {
  const cols = elementCount(rowShape);
  let source: ByteSource | undefined;
  let readRows: ShardReader['read'] | undefined;

  function open(): ShardReader['read'] {
    reader.close();
    const opened = (source = openShard(files().path.join(folder, shardName(file.sha256)), unmapped));
    // A mapped source reads views of one buffer that spans the file.
    const isMapped = source.read(0, 0).buffer.byteLength > 0;
    const { most, readers } = isMapped ? mappings : descriptors;
    for (const oldest of readers) {
      if (readers.size < most) break;
      oldest.close();
    }
    readers.add(reader);

    const array = openNpy(source);
    if (array.dtype !== dtype || String(array.shape) !== String([file.rows, ...rowShape])) {
      throw new SonorantError('bad-file', {
        where: source.name,
        problem: 'The type or shape of this shard is not the one that the store lists.',
        remedy: REBUILD_REMEDY,
      });
    }
    if (!isMapped) {
      const [{ offset }, size] = [readNpyHeader(source), bytesPerRow(array)];
      return (start, end, briefly) =>
        (briefly
          ? viewBytes(opened.read(offset + start * size, (end - start) * size, takeBytes), dtype)
          : array.read(start, end)) as NumberArray;
    }
    const all = array.read(0, file.rows) as NumberArray;
    return (start, end) => all.subarray(start * cols, end * cols);
  }

  const reader: ShardReader = {
    read: (start, end, briefly) => (readRows ??= open())(start, end, briefly),
    close() {
      source?.close();
      source = readRows = undefined;
      mappings.readers.delete(reader);
      descriptors.readers.delete(reader);
    },
  };
  return reader;
}
