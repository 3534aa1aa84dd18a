import { SonorantError } from '../../core/errors.js';
import { writeOwnFile } from '../../core/io/write-file.js';
import { fingerprint } from '../../core/fingerprint.js';
import { files } from '../../core/platform.js';
import { makeCacheFolder } from './cache-folder.js';
import { decodeRecord, encodeRecord, type RecordFormat } from '../records/record-file.js';

/** Part of every key. Change it only when the same key would give another result, since that orphans every checkpoint. */
const REVISION = '0.1.0';
const CHECKPOINT: RecordFormat = { name: 'sonorant-checkpoint', version: 1, noun: 'a checkpoint' };

export interface CachedRecord<Value> {
  /** Undefined if nothing usable was saved under this key. */
  load(): Value | undefined;
  save(value: Value): void;
}

/** A place in a cache folder for plain data that depends on `key` alone. */
export function cachedRecord<Value>(folder: string, key: unknown): CachedRecord<Value> {
  const path = files().path.join(makeCacheFolder(folder), `${fingerprint([REVISION, key])}.safetensors`);
  return {
    load() {
      try {
        return decodeRecord<{ value: Value }>(CHECKPOINT, files().open(path)).value;
      } catch (error) {
        // A missing or damaged cache is computed again.
        if (error instanceof SonorantError) return undefined;
        throw error;
      }
    },
    save: (value) => writeOwnFile(path, encodeRecord(CHECKPOINT, { value })),
  };
}
