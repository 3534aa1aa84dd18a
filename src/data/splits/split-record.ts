// split.json says what made a folder of splits, and what each of its files held.
import { readAll } from '../../core/io/files.js';
import { checksumOf } from '../../core/fingerprint.js';
import { refuseLaterVersion } from '../../core/io/format-version.js';
import { encodeJson, type JsonFormat } from '../../core/io/json-file.js';
import { files, withFile } from '../../core/platform.js';
import { decodeUtf8 } from '../../core/text/text.js';
import { fieldsOf } from '../../corpus/formats/json-records.js';
import type { SplitSettings } from './split-settings.js';
import type { SplitSummary } from './describe-split.js';

export interface SplitCorpusResult {
  /** Whether the folder already held the same splits. */
  readonly reused: boolean;
  /** Each is saved as its name with `.csv`. */
  readonly splits: readonly SplitSummary[];
  /** The column of classes, whose vocabulary is saved as `labels.json`, and how many there are. */
  readonly classColumn?: string;
  readonly classes: number;
  /** Utterances that are in no split, because of `largest`, `balance` or `overfit`. */
  readonly leftOut: number;
  readonly warnings: readonly string[];
}

export const SPLIT_RECORD = 'split.json';
const FORMAT: JsonFormat = { name: 'sonorant-split', version: 1 };
const OWN_NAME = /^((fold-\d+\/)?(train|dev|test)\.csv|labels\.json)$/;

export interface SplitRecord {
  /** Of the corpus and the settings. */
  readonly fingerprint: string;
  readonly settings: SplitSettings;
  /** Whether a store was split, so that the paths, if any, do not resolve from here. */
  readonly ofStore?: boolean;
  /** SHA-256, by file name. */
  readonly checksums: Readonly<Record<string, string>>;
  readonly result: Omit<SplitCorpusResult, 'reused'>;
}

export function encodeSplitRecord(record: SplitRecord): Uint8Array {
  return encodeJson(FORMAT, record);
}

/** Undefined if the folder has none. */
export function readSplitRecord(folder: string): SplitRecord | undefined {
  const path = files().path.join(folder, SPLIT_RECORD);
  if (files().stat(path)?.kind !== 'file') return undefined;
  const text = decodeUtf8(readAll(files().open(path)));
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    return undefined;
  }
  const { format, version, settings, checksums, result } = fieldsOf(parsed);
  if (format !== FORMAT.name) return undefined;
  refuseLaterVersion(path, version, FORMAT.version);
  const complete =
    settings &&
    checksums &&
    Array.isArray(fieldsOf(result).splits) &&
    Array.isArray(fieldsOf(result).warnings);
  return complete && Object.keys(checksums).every((name) => OWN_NAME.test(name))
    ? (parsed as SplitRecord)
    : undefined;
}

/** The record's files that are still as they were written. */
export function intactFiles(folder: string, { checksums }: SplitRecord): string[] {
  return Object.keys(checksums).filter((name) => {
    const path = files().path.join(folder, name);
    return files().stat(path)?.kind === 'file' && withFile(path, checksumOf) === checksums[name];
  });
}
