import { readArrays } from './raw-file.js';
import { exists } from './refusals.js';

/** Shared arrays, each read once for all threads, and kept until the coordinator removes its file. */
export function sharedArrays(): {
  load: (path: string) => Promise<SharedArrayBuffer>;
  prune(): Promise<void>;
} {
  const loaded = new Map<string, Promise<SharedArrayBuffer>>();
  return {
    load(path) {
      const buffer =
        loaded.get(path) ??
        readArrays(
          path,
          async (fill, size) => (await fill(new DataView(new SharedArrayBuffer(size)))).buffer,
        );
      loaded.set(path, buffer);
      buffer.catch(() => loaded.delete(path));
      return buffer;
    },
    async prune() {
      for (const path of [...loaded.keys()]) if (!(await exists(path))) loaded.delete(path);
    },
  };
}
