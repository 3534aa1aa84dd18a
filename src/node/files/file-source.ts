import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { checkRange, memorySource, type ByteSource } from '../../core/io/files.js';
import { loadAddon } from '../addon.js';
import { onFile } from './file-errors.js';

const MOST_BYTES_A_READ = 1 << 30;

function positionedSource(path: string, descriptor: number, size: number): ByteSource {
  let open = true;
  const source: ByteSource = {
    name: path,
    size,
    read(offset, length) {
      checkRange(source, offset, length);
      // The system may by now have given this descriptor to another file.
      if (!open) throw new Error(`${path} was read after it was closed.`);
      const bytes = new Uint8Array(length);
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

/** Opens a file. A pipe, which cannot seek, is read to its end. */
export function openFile(path: string, mapped: boolean): ByteSource {
  return onFile(path, () => {
    const descriptor = openSync(path, 'r');
    let kept = false;
    try {
      const stats = fstatSync(descriptor);
      if (!stats.isFile()) return memorySource(readFileSync(descriptor), path);
      const mapping = mapped ? loadAddon()?.mapFile(descriptor) : undefined;
      if (mapping) return memorySource(new Uint8Array(mapping), path);
      kept = true;
      return positionedSource(path, descriptor, stats.size);
    } finally {
      if (!kept) closeSync(descriptor);
    }
  });
}
