import { SonorantError } from '../core/errors.js';
import { readAll } from '../core/io/files.js';
import { writeOwnFile } from '../core/io/write-file.js';
import { createSha256, hexDigest } from '../core/fingerprint.js';
import { files } from '../core/platform.js';
import {
  columnBuilder,
  columnOf,
  textAt,
  withColumn,
  type ColumnBuilder,
  type Table,
} from '../core/text/table.js';
import { encodeUtf8 } from '../core/text/text.js';
import {
  fingerprintOf,
  hasStoreMark,
  isStore,
  readDescription,
  STORE_FORMAT,
  STORE_VERSION,
  type StoreContents,
  type StoreDescription,
} from './description.js';
import { shapeMismatch, type ArrayPlan, type WrittenShard } from './shards/shard-writer.js';
import {
  DESCRIPTION_FILE,
  indexName,
  RECEIPTS_FOLDER,
  refuseOccupied,
  shardName,
  sweepStore,
} from './store-folder.js';
import { encodeIndex } from './store-index.js';

/** Gathers finished shards, in order, keeping only a few numbers for each item. */
export interface StoreAssembly {
  /** `placeOf` names one of the shard's items in an error. */
  add(shard: WrittenShard, placeOf: (item: number) => string): void;
  /** The arrays, with the row shapes seen so far. */
  readonly arrays: readonly ArrayPlan[];
  /** Replaces the store by one rename, then removes what the new one does not use, other than `receipts`. */
  publish(table: Table, provenance: object, receipts?: ReadonlySet<string>): void;
}

/** Locks a folder for a build and clears what dead writers left. Returns the release. */
export function claimStore(path: string): () => void {
  if (isStore(path)) {
    try {
      readDescription(path);
    } catch (error) {
      // A damaged store may be replaced, but not one from a later version.
      if (!(error instanceof SonorantError && error.code === 'bad-file')) throw error;
    }
  } else if (!hasStoreMark(path)) refuseOccupied(path, 'a store');
  const release = files().lock(path);
  try {
    files().makeFolder(files().path.join(path, RECEIPTS_FOLDER));
    sweepStore(path, () => true);
    return release;
  } catch (error) {
    release();
    throw error;
  }
}

/** The index and shards of a store, by their names from its folder. */
export function filesOf({ index, shards }: StoreContents): Set<string> {
  const names = shards.flat().flatMap((file) => (file ? [shardName(file.sha256)] : []));
  return new Set([indexName(index.sha256), ...names]);
}

function checksumOfParts(parts: readonly Uint8Array[]): string {
  const hasher = createSha256();
  for (const part of parts) hasher.update(part);
  return hexDigest(hasher);
}

function writeIfChanged(path: string, parts: readonly Uint8Array[], checksum = checksumOfParts(parts)): void {
  if (files().stat(path) && checksumOfParts([readAll(files().open(path))]) === checksum) return;
  writeOwnFile(path, parts);
}

/** Indented for people, with a line for each shard. */
function encodeDescription({ shards, ...rest }: StoreDescription): Uint8Array {
  const lines = shards.map((shard) => `\n    ${JSON.stringify(shard)}`).join(',');
  return encodeUtf8(`${JSON.stringify(rest, null, 2).slice(0, -2)},\n  "shards": [${lines}\n  ]\n}\n`);
}

export function assembleStore(folder: string, plans: readonly ArrayPlan[]): StoreAssembly {
  const arrays = plans.map((plan) => ({ ...plan }));
  const shards: { files: WrittenShard['files']; rows: Uint32Array[] }[] = [];
  const cells = new Map<string, { column: ColumnBuilder; filled: number }>();
  let length = 0;

  function setCell(name: string, text: string, row: number): void {
    const entry = cells.get(name) ?? { column: columnBuilder(name), filled: 0 };
    cells.set(name, entry);
    for (; entry.filled <= row; entry.filled++) entry.column.push(entry.filled === row ? text : '');
  }

  function add({ arrays: written, files, items }: WrittenShard, placeOf: (item: number) => string): void {
    if (items.length === 0) return;
    const rows = arrays.map((array, position) => {
      const { rowShape } = written[position];
      const counts = Uint32Array.from(items, (item) => item.rows[position]);
      if (rowShape && String((array.rowShape ??= rowShape)) !== String(rowShape)) {
        throw shapeMismatch(array.name, rowShape, array.rowShape, placeOf(counts.findIndex(Boolean)));
      }
      return counts;
    });
    shards.push({ files, rows });
    for (const item of items) {
      if (item.cells) for (const [name, text] of new Map(item.cells)) setCell(name, text, length);
      length++;
    }
  }

  function publish(given: Table, provenance: object, receipts: ReadonlySet<string> = new Set()): void {
    let table = given;
    for (const [name, { column }] of cells) {
      setCell(name, '', length - 1);
      table = withColumn(table, column.finish());
    }
    const shard = new Uint32Array(length);
    const starts = arrays.map(() => new Uint32Array(length));
    const rows = arrays.map(() => new Uint32Array(length));
    let first = 0;
    shards.forEach(({ rows: counts }, number) => {
      const end = first + counts[0].length;
      shard.fill(number, first, end);
      counts.forEach((ofArray, array) => {
        rows[array].set(ofArray, first);
        for (let i = first + 1; i < end; i++) starts[array][i] = starts[array][i - 1] + rows[array][i - 1];
      });
      first = end;
    });
    const index = encodeIndex({ table, shard, starts, rows });
    const contents: StoreContents = {
      length,
      // As it will be read back, so that the fingerprint can be checked.
      provenance: JSON.parse(JSON.stringify(provenance)) as StoreContents['provenance'],
      arrays: arrays.map(({ name, dtype, rowShape = [0] }) => ({ name, dtype, rowShape })),
      columns: table.columns.map(({ name }) => name),
      index: { sha256: checksumOfParts(index) },
      shards: shards.map(({ files }) => files),
    };
    const head = {
      format: STORE_FORMAT,
      version: STORE_VERSION,
      fingerprint: fingerprintOf(contents),
    } as const;
    const { path } = files();
    writeIfChanged(path.join(folder, indexName(contents.index.sha256)), index, contents.index.sha256);
    writeIfChanged(path.join(folder, DESCRIPTION_FILE), [encodeDescription({ ...head, ...contents })]);
    const used = filesOf(contents);
    sweepStore(folder, (name) => used.has(name) || receipts.has(name));
  }

  return { arrays, add, publish };
}

/** Names an item in an error. */
export function placeOfItem(table: Table, row: number): string {
  return `item "${textAt(columnOf(table, 'id'), row)}"`;
}
