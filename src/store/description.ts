// store.json: the one file that a build replaces. It names every other file by its checksum.
import { SonorantError } from '../core/errors.js';
import { readAll } from '../core/io/files.js';
import { fingerprint } from '../core/fingerprint.js';
import { refuseLaterVersion } from '../core/io/format-version.js';
import { encodeNpyHeader } from '../core/io/npy.js';
import { files, withFile } from '../core/platform.js';
import { bytesPerRow, isShape } from '../core/io/ranged-array.js';
import { decodeUtf8 } from '../core/text/text.js';
import { DESCRIPTION_FILE, RECEIPTS_FOLDER } from './store-folder.js';
import { STORE_DTYPES, type StoreArray } from './store.js';

export const STORE_FORMAT = 'sonorant-store';
export const STORE_VERSION = 1;
export const REBUILD_REMEDY = 'Restore the store from a copy, or run the command that made it again.';

/** One array of one shard: a .npy file of its items' rows, end to end. */
export interface ShardFile {
  readonly sha256: string;
  readonly rows: number;
}

export interface StoreContents {
  readonly length: number;
  readonly provenance: Readonly<Record<string, unknown>>;
  readonly arrays: readonly StoreArray[];
  readonly columns: readonly string[];
  readonly index: { readonly sha256: string };
  /** By shard, then in the order of `arrays`. Null where there are no rows. */
  readonly shards: readonly (readonly (ShardFile | null)[])[];
}

export interface StoreDescription extends StoreContents {
  readonly format: typeof STORE_FORMAT;
  readonly version: number;
  readonly fingerprint: string;
}

const OPENING = new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${STORE_FORMAT}"`);
const OPENING_BYTES = 64;

const isChecksum = (value: unknown): boolean => typeof value === 'string' && /^[0-9a-f]{64}$/.test(value);
const isCount = (value: unknown): boolean => Number.isSafeInteger(value) && (value as number) >= 0;

export function isShardFile(file: ShardFile | null): boolean {
  return file === null || (isChecksum(file.sha256) && isCount(file.rows));
}

export function shardFileBytes({ dtype, rowShape }: StoreArray, rows: number): number {
  const shape = [rows, ...rowShape];
  return encodeNpyHeader(dtype, shape).length + rows * bytesPerRow({ dtype, shape });
}

export function fingerprintOf({ length, provenance, arrays, columns, index, shards }: StoreContents): string {
  return fingerprint({ length, provenance, arrays, columns, index, shards });
}

/** Whether a path is the folder of a finished store. */
export function isStore(path: string): boolean {
  const description = files().path.join(path, DESCRIPTION_FILE);
  if (files().stat(description)?.kind !== 'file') return false;
  return withFile(description, (source) =>
    OPENING.test(decodeUtf8(source.read(0, Math.min(source.size, OPENING_BYTES)))),
  );
}

/** Whether a build has ever begun in this folder. */
export function hasStoreMark(path: string): boolean {
  return files().stat(files().path.join(path, RECEIPTS_FOLDER))?.kind === 'folder';
}

export function notAStore(path: string): SonorantError {
  if (!files().stat(path)) {
    return new SonorantError('missing-file', {
      where: path,
      problem: 'There is no such store.',
      remedy: 'Check the path.',
    });
  }
  const [problem, remedy] = hasStoreMark(path)
    ? [
        `The store is unfinished, or its ${DESCRIPTION_FILE} is damaged.`,
        'Run the command that made it again.',
      ]
    : ['This is not a store.', 'Make one with `extractFeatures` or `importStore`.'];
  return new SonorantError('bad-file', { where: path, problem, remedy });
}

function isWellFormed({
  length,
  provenance,
  arrays,
  columns,
  index,
  shards,
  fingerprint,
}: StoreDescription): boolean {
  return (
    isCount(length) &&
    typeof fingerprint === 'string' &&
    typeof provenance === 'object' &&
    provenance !== null &&
    arrays.length > 0 &&
    arrays.every(
      ({ name, dtype, rowShape }) =>
        typeof name === 'string' && STORE_DTYPES.includes(dtype) && isShape(rowShape),
    ) &&
    columns.every((name) => typeof name === 'string') &&
    columns.includes('id') &&
    isChecksum(index.sha256) &&
    shards.every((shard) => shard.length === arrays.length && shard.every(isShardFile))
  );
}

export function readDescription(path: string): StoreDescription {
  if (!isStore(path)) throw notAStore(path);
  const where = files().path.join(path, DESCRIPTION_FILE);
  const text = decodeUtf8(readAll(files().open(where)));
  let version: unknown;
  try {
    const description = JSON.parse(text) as StoreDescription;
    version = description.version;
    if (version === STORE_VERSION && isWellFormed(description)) return description;
  } catch {
    // Bad JSON, or a field of the wrong kind: reported below.
  }
  refuseLaterVersion(path, version, STORE_VERSION);
  throw new SonorantError('bad-file', { where, problem: 'The file is damaged.', remedy: REBUILD_REMEDY });
}
