// A receipt says which keys a finished shard was made from, so that a later build can reuse it or its items.
// Readers of a store never need them.
import { readAll } from '../../core/io/files.js';
import { writeOwnFile } from '../../core/io/write-file.js';
import { fingerprint } from '../../core/fingerprint.js';
import { files } from '../../core/platform.js';
import { decodeUtf8, encodeUtf8 } from '../../core/text/text.js';
import { isShardFile, shardFileBytes } from '../description.js';
import type { WrittenShard } from './shard-writer.js';
import { receiptName, shardName } from '../store-folder.js';

export interface Receipt extends WrittenShard {
  /** The fingerprint of all that the items depend on, other than their own keys. */
  readonly recipe: string;
  readonly keys: readonly string[];
}

/** A receipt's name from the store's folder. */
export function receiptFor(recipe: string, keys: readonly string[]): string {
  return receiptName(fingerprint(JSON.stringify([recipe, keys])));
}

export function writeReceipt(folder: string, receipt: Receipt): void {
  const path = files().path.join(folder, receiptFor(receipt.recipe, receipt.keys));
  writeOwnFile(path, [encodeUtf8(JSON.stringify(receipt))]);
}

function hasItsFiles(folder: string, { arrays, files: written, items }: Receipt): boolean {
  return arrays.every(({ rowShape = [], ...array }, position) => {
    const file = written[position];
    const rows = items.reduce((sum, item) => sum + item.rows[position], 0);
    if (!isShardFile(file) || rows !== (file?.rows ?? 0)) return false;
    if (!file) return true;
    const size = files().stat(files().path.join(folder, shardName(file.sha256)))?.size;
    return size === shardFileBytes({ ...array, rowShape }, rows);
  });
}

/** Undefined unless the receipt exists, is valid and is for this recipe, and its shard is complete. */
export function readReceipt(folder: string, name: string, recipe: string): Receipt | undefined {
  const path = files().path.join(folder, name);
  if (!files().stat(path)) return undefined;
  const text = decodeUtf8(readAll(files().open(path)));
  try {
    const receipt = JSON.parse(text) as Receipt;
    const sound = receiptFor(recipe, receipt.keys) === name && receipt.items.length === receipt.keys.length;
    return sound && hasItsFiles(folder, receipt) ? receipt : undefined;
  } catch {
    return undefined; // A damaged receipt only costs computing its items again.
  }
}
