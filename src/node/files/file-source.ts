import { closeSync, fstatSync, openSync, readSync, statSync, type Stats } from 'node:fs';
import { devNull } from 'node:os';
import { SonorantError } from '../../core/errors.js';
import { checkRange, memorySource, type ByteSource } from '../../core/io/files.js';
import { loadAddon } from '../addon.js';
import { onFile } from './file-errors.js';
import { readPipe } from './read-pipe.js';

const MOST_BYTES_A_READ = 1 << 30;

function positionedSource(path: string, descriptor: number, size: number): ByteSource {
  let open = true;
  const source: ByteSource = {
    name: path,
    size,
    read(offset, length, allocate) {
      checkRange(source, offset, length);
      // The system may by now have given this descriptor to another file.
      if (!open) throw new Error(`${path} was read after it was closed.`);
      const bytes = allocate?.(length) ?? new Uint8Array(length);
      for (let done = 0; done < length;) {
        const wanted = Math.min(length - done, MOST_BYTES_A_READ);
        const count = onFile(path, () => readSync(descriptor, bytes, done, wanted, offset + done));
        if (count === 0) checkRange({ name: path, size: offset + done }, offset, length);
        done += count;
      }
      return bytes;
    },
    close() {
      if (open) closeSync(descriptor);
      open = false;
    },
  };
  return source;
}

function readSpecial(path: string, stats: Stats): Uint8Array {
  if (stats.isFIFO()) return readPipe(path);
  if (stats.isCharacterDevice() && stats.rdev === statSync(devNull).rdev) return new Uint8Array(0);
  throw new SonorantError('bad-file', {
    where: path,
    problem: `This is a ${stats.isDirectory() ? 'folder' : stats.isSocket() ? 'socket' : 'device'}, not a file.`,
    remedy: 'Name a file.',
  });
}

/** Opens a file. A pipe, which cannot seek, is read to its end. A device, which may have no end, is refused. */
export function openFile(path: string, mapped: boolean): ByteSource {
  return onFile(path, () => {
    const stats = statSync(path);
    if (!stats.isFile()) return memorySource(readSpecial(path, stats), path);
    const descriptor = openSync(path, 'r');
    let kept = false;
    try {
      const mapping = mapped ? loadAddon()?.mapFile(descriptor) : undefined;
      if (mapping) return memorySource(new Uint8Array(mapping), path);
      const { size } = fstatSync(descriptor);
      kept = true;
      return positionedSource(path, descriptor, size);
    } finally {
      if (!kept) closeSync(descriptor);
    }
  });
}
