import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** The checksum of every file under a folder, by relative path. */
export function snapshot(folder: string) {
  const names = (readdirSync(folder, { recursive: true }) as string[]).sort();
  return Object.fromEntries(
    names
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [
        name,
        createHash('sha256')
          .update(readFileSync(join(folder, name)))
          .digest('hex'),
      ]),
  );
}

/** Every item's rows of one array, by id. */
export function contents(store, array?: string) {
  return Object.fromEntries(
    Array.from({ length: store.length }, (_, i) => [store.idAt(i), store.read(i, { array })]),
  );
}
