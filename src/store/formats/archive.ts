import { SonorantError } from '../../core/errors.js';
import { rowBlocks, type RangedArray } from '../../core/io/ranged-array.js';
import { bytesOf } from '../../core/arrays/tensor.js';
import type { TextOptions } from '../../core/io/text-file.js';

/** One array of another tool's file. It can be read only until the next entry is drawn. */
export interface ArchiveEntry {
  readonly id: string;
  /** Names it in errors. */
  readonly where: string;
  /** Parses the array, so that an entry nobody wants cannot fail. */
  open(): RangedArray | Promise<RangedArray>;
  /** Reads it as a list of texts, where the format has them. */
  texts?(): string[] | Promise<string[]>;
}

/** An item with all its arrays and columns. */
export interface Sample {
  readonly id: string;
  readonly where: string;
  readonly arrays: ReadonlyMap<string, RangedArray>;
  readonly columns: ReadonlyMap<string, string>;
}

/** What a format's reader may ask of the import. */
export interface ArchiveContext extends TextOptions {
  /** A folder for temporary files. */
  readonly scratch: string;
  readonly signal?: AbortSignal;
  /** Reports a part of the input that holds no array. */
  readonly skip: (name: string) => void;
}

export type Entries = Iterable<ArchiveEntry> | AsyncIterable<ArchiveEntry>;

/** An array to export, under a name that is already safe for the format. */
export interface NamedArray {
  readonly name: string;
  readonly array: RangedArray;
}

export function damagedArchive(where: string, problem: string): SonorantError {
  return new SonorantError('bad-file', { where, problem, remedy: 'Replace the file, or write it again.' });
}

/** An array's bytes, a few megabytes at a time. */
export function* byteBlocks(array: RangedArray): Generator<Uint8Array> {
  for (const [start, end] of rowBlocks(array)) yield bytesOf(array.read(start, end));
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** What macOS adds to the folders and archives that it touches. */
export function isSystemLitter(path: string): boolean {
  return /(^|\/)(\._[^/]*|\.DS_Store|__MACOSX(\/.*)?)$/.test(path);
}
