import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeStore } from '../../src/store/write-store.js';
import { scratchFolder } from '../support/scratch.js';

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

export const frames = (rows: number, cols: number, first = 0) => ({
  rows,
  cols,
  data: Float32Array.from({ length: rows * cols }, (_, i) => first + i / 4),
});

/** A store whose item i has `i % 4` rows of three values, and a speaker. */
export function smallStore(ids = ['empty', 'a', 'spk/b.1', 'é'], options = {}) {
  const items = ids.map((id, i) => ({
    id,
    arrays: { features: frames(i % 4, 3, i) },
    columns: { speaker: `s${i % 2}` },
  }));
  return writeStore(scratchFolder(), items, options);
}
