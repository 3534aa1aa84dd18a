import { SonorantError } from '../core/errors.js';
import { defineTask } from '../core/work/executor.js';
import { checksumOf } from '../core/fingerprint.js';
import { files } from '../core/platform.js';
import { columnOf, textAt } from '../core/text/table.js';
import { reportProgress, runInOrder, type WorkOptions } from '../core/work/work.js';
import { fingerprintOf, readDescription, type StoreDescription } from './description.js';
import { DESCRIPTION_FILE, indexName, shardName } from './store-folder.js';
import { readIndex } from './store-index.js';

export interface DamagedFile {
  /** From the store's folder. */
  readonly file: string;
  readonly problem: string;
  /** The items whose rows are in it, for a shard. */
  readonly ids: readonly string[];
}

export interface StoreCheck {
  readonly ok: boolean;
  readonly items: number;
  readonly files: number;
  readonly bytes: number;
  readonly damaged: readonly DamagedFile[];
}

interface Expected {
  readonly path: string;
  readonly sha256: string;
}

export const checkFile = defineTask(
  import.meta.url,
  'checkFile',
  ({ path, sha256 }: Expected): { bytes: number; problem?: string } => {
    try {
      const source = files().open(path);
      try {
        const problem = checksumOf(source) === sha256 ? undefined : 'Its checksum has changed.';
        return { bytes: source.size, problem };
      } finally {
        source.close();
      }
    } catch (error) {
      if (error instanceof SonorantError) return { bytes: 0, problem: error.problem };
      throw error;
    }
  },
);

/** The ids in each of these shard files, by the file's name. */
function idsInFiles(
  path: string,
  description: StoreDescription,
  names: Iterable<string>,
): Map<string, string[]> {
  const ids = new Map(Array.from(names, (name) => [name, [] as string[]]));
  const { table, shard } = readIndex(path, description);
  const column = columnOf(table, 'id');
  const lists = description.shards.map(
    (all) => new Set(all.map((file) => file && ids.get(shardName(file.sha256)))),
  );
  shard.forEach((number, row) => lists[number]?.forEach((list) => list?.push(textAt(column, row))));
  return ids;
}

/** Reads every file of a store and compares it with the SHA-256 recorded when it was written. */
export async function checkStore(path: string, work: WorkOptions = {}): Promise<StoreCheck> {
  const description = readDescription(path);
  const index = indexName(description.index.sha256);
  const expected = new Map([[index, description.index.sha256]]);
  for (const file of description.shards.flat()) if (file) expected.set(shardName(file.sha256), file.sha256);
  const names = [...expected.keys()];
  const inputs = [...expected].map(([name, sha256]) => ({ path: files().path.resolve(path, name), sha256 }));

  const problems = new Map<string, string>();
  if (fingerprintOf(description) !== description.fingerprint)
    problems.set(DESCRIPTION_FILE, 'It was changed after it was written.');
  let [done, bytes] = [0, 0];
  for await (const found of runInOrder(checkFile, inputs, work)) {
    if (found.problem) problems.set(names[done], found.problem);
    bytes += found.bytes;
    reportProgress(work, 'check', ++done, names.length);
  }
  const canName = problems.size > 0 && !problems.has(index) && !problems.has(DESCRIPTION_FILE);
  const ids = canName ? idsInFiles(path, description, problems.keys()) : undefined;
  const damaged = [...problems].map(([file, problem]) => ({ file, problem, ids: ids?.get(file) ?? [] }));
  return { ok: damaged.length === 0, items: description.length, files: names.length + 1, bytes, damaged };
}
