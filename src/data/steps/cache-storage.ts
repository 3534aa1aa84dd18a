// Where a cache keeps its values. Once full it stores no more: every epoch passes over all items, so evicting
// the least recently used would drop each one just before it is needed again.
import { SonorantError } from '../../core/errors.js';
import { writeOwnFile } from '../../core/io/write-file.js';
import { files } from '../../core/platform.js';
import { isTypedArray } from '../../core/arrays/tensor.js';
import { makeCacheFolder } from '../../store/cache/cache-folder.js';
import { decodeRecord, encodeRecord, type RecordFormat } from '../../store/records/record-file.js';
import { ownCopy } from '../dataset/dataset.js';

export interface CacheStorage {
  /** Nothing may write to the result. */
  find(key: string): unknown;
  /** Returns false if there is no room. */
  keep(key: string, value: unknown): boolean;
}

const BYTES_AN_OBJECT = 100;
const ENTRY: RecordFormat = { name: 'sonorant-cache-entry', version: 1, noun: 'a cache entry' };
const ENTRY_NAME = /^([0-9a-f]{32})-\d+-\d+\.safetensors$/;

/** The memory that a value takes, roughly. Refuses what a cache could not give back unchanged. */
function bytesIn(value: unknown): number {
  if (isTypedArray(value)) return BYTES_AN_OBJECT + value.byteLength;
  if (typeof value === 'string') return 2 * value.length;
  if (value === null || ['number', 'boolean', 'undefined'].includes(typeof value)) return 8;
  if (typeof value === 'object' && (Array.isArray(value) || value.constructor === Object)) {
    return Object.values(value).reduce((sum: number, part) => sum + bytesIn(part), BYTES_AN_OBJECT);
  }
  throw new SonorantError('bad-data', {
    problem: `A cache holds plain data, and was given ${Object.prototype.toString.call(value)}.`,
    remedy: 'Cache objects, lists, text, numbers and typed arrays, and make anything else afterwards.',
  });
}

export function memoryStorage(maxBytes: number): CacheStorage {
  const values = new Map<string, unknown>();
  let used = 0;
  return {
    find: (key) => values.get(key),
    keep(key, value) {
      if (values.has(key)) return true;
      const bytes = bytesIn(value);
      if (used + bytes > maxBytes) return false;
      used += bytes;
      values.set(key, ownCopy(value));
      return true;
    },
  };
}

/** The entries of one folder, with their sizes, and the fingerprints that this process uses. */
interface Ledger {
  readonly sizes: Map<string, number>;
  readonly inUse: Set<string>;
  used: number;
}

const ledgers = new Map<string, Ledger>();

/** Caches in one folder share a ledger, so that they keep to its bound together. */
function ledgerOf(folder: string): Ledger {
  const ledger = ledgers.get(folder) ?? {
    sizes: new Map<string, number>(),
    inUse: new Set<string>(),
    used: 0,
  };
  ledgers.set(folder, ledger);
  ledger.sizes.clear();
  ledger.used = 0;
  for (const name of files().list(folder)) {
    const size = ENTRY_NAME.test(name) ? files().stat(files().path.join(folder, name))?.size : undefined;
    if (size === undefined) continue;
    ledger.sizes.set(name, size);
    ledger.used += size;
  }
  return ledger;
}

/** A file for each value. Files of other fingerprints are evicted when space is needed. */
export function diskStorage(
  given: string,
  fingerprint: string,
  maxBytes: number,
  onDamage: (path: string) => void,
): CacheStorage {
  const folder = makeCacheFolder(given);
  const ledger = ledgerOf(files().realPath(folder));
  ledger.inUse.add(fingerprint);
  const nameOf = (key: string): string => `${fingerprint}-${key}.safetensors`;
  const candidates = [...ledger.sizes.keys()];

  function remove(name: string): void {
    files().remove(files().path.join(folder, name));
    ledger.used -= ledger.sizes.get(name) ?? 0;
    ledger.sizes.delete(name);
  }

  return {
    find(key) {
      const path = files().path.join(folder, nameOf(key));
      try {
        if (!files().stat(path)) return undefined;
        return decodeRecord<{ value: unknown }>(ENTRY, files().open(path)).value;
      } catch (error) {
        if (!(error instanceof SonorantError)) throw error;
      }
      onDamage(path);
      remove(nameOf(key));
      return undefined;
    },
    keep(key, value) {
      if (bytesIn(value) > maxBytes) return false;
      const parts = encodeRecord(ENTRY, { value });
      const bytes = parts.reduce((sum, part) => sum + part.length, 0);
      const growth = bytes - (ledger.sizes.get(nameOf(key)) ?? 0);
      while (ledger.used + growth > maxBytes) {
        const other = candidates.pop();
        if (other === undefined) return false;
        if (!ledger.inUse.has(other.slice(0, 32))) remove(other);
      }
      writeOwnFile(files().path.join(folder, nameOf(key)), parts);
      ledger.sizes.set(nameOf(key), bytes);
      ledger.used += growth;
      return true;
    },
  };
}
