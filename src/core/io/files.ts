import { SonorantError } from '../errors.js';
import { formatCount } from '../text/text.js';

/** Random access to bytes, in a file or in memory. */
export interface ByteSource {
  /** What errors call it. */
  readonly name: string;
  readonly size: number;
  /**
   * Exactly `length` bytes. A range past the end is a `bad-file` error before anything is allocated, so no
   * header can ask for more than its file holds. The result may be a view: do not write to it. A source that has
   * to copy may take its memory from `allocate`.
   */
  read(offset: number, length: number, allocate?: (length: number) => Uint8Array): Uint8Array;
  close(): void;
}

/** A file being written. Nothing shows at its path until `commit`. */
export interface ByteSink {
  /** Appends. */
  write(bytes: Uint8Array): void;
  /** Overwrites bytes already written, such as a header. */
  writeAt(offset: number, bytes: Uint8Array): void;
  /** Syncs the data, then renames it into place. */
  commit(): void;
  /** Discards what was written. Does nothing after `commit`. */
  abort(): void;
}

/** To remember something about a file's contents, key it by all of this: `cp -p` keeps the size and `modified`. */
export interface FileInfo {
  /** A pipe, socket or device is `special`. */
  readonly kind: 'file' | 'folder' | 'special';
  readonly size: number;
  /** Milliseconds since 1970. */
  readonly modified: number;
  /** Likewise, of the last change of any kind (ctime), which no program can set back. */
  readonly changed: number;
  readonly inode: number;
}

export interface OutputOptions {
  /** Recognises one of our files by its content, for formats that name Sonorant. */
  readonly isOurs?: (existing: ByteSource) => boolean;
  /** A new file is for its owner alone (mode 600), as biometric data should be. A replaced one keeps its mode. */
  readonly private?: boolean;
}

/** The file system, as code outside `src/node/` sees it. Failures are `SonorantError`s. */
export interface Files {
  open(path: string): ByteSource;
  /** Like `open`, memory-mapped where the addon is loaded. Only for files that are never changed in place. */
  map(path: string): ByteSource;
  /** A file inside a folder that Sonorant owns, such as a store or cache. Makes its folder. */
  create(path: string): ByteSink;
  /** A file at a path that the user named. Refuses to replace one that Sonorant did not write. */
  createOutput(path: string, options?: OutputOptions): ByteSink;
  /** Follows links. Undefined if there is nothing there. */
  stat(path: string): FileInfo | undefined;
  /** The names in a folder, sorted. */
  list(folder: string): string[];
  makeFolder(path: string): void;
  /** Atomic, and synced. */
  rename(from: string, to: string): void;
  /** Removes a file or a whole folder, if it exists. */
  remove(path: string): void;
  /** Makes this process the one writer of a folder, or throws `conflict`. Returns the release. */
  lock(folder: string): () => void;
  /** An absolute path with links followed. */
  realPath(path: string): string;
  readonly path: {
    readonly sep: string;
    join(...parts: string[]): string;
    resolve(...parts: string[]): string;
    relative(from: string, to: string): string;
    dirname(path: string): string;
    basename(path: string, suffix?: string): string;
    extname(path: string): string;
    isAbsolute(path: string): boolean;
  };
}

/** The range check of every `ByteSource`. */
export function checkRange(
  { name, size }: Pick<ByteSource, 'name' | 'size'>,
  offset: number,
  length: number,
): void {
  const whole = Number.isInteger(offset) && Number.isInteger(length) && offset >= 0 && length >= 0;
  if (whole && offset + length <= size) return;
  throw new SonorantError('bad-file', {
    where: name,
    problem: whole
      ? `The file ends after ${formatCount(size)} bytes, but its contents call for ${formatCount(offset + length)}.`
      : 'The file gives an impossible size or position.',
    remedy: 'It is damaged or was cut short: replace it.',
  });
}

export function memorySource(bytes: Uint8Array, name: string): ByteSource {
  const source: ByteSource = {
    name,
    size: bytes.length,
    read(offset, length) {
      checkRange(source, offset, length);
      return new Uint8Array(bytes.buffer, bytes.byteOffset + offset, length);
    },
    close() {},
  };
  return source;
}

/** Part of a source as a source of its own. Closing it leaves the whole open. */
export function sliceSource(whole: ByteSource, offset: number, size: number, name = whole.name): ByteSource {
  checkRange(whole, offset, size);
  const source: ByteSource = {
    name,
    size,
    read(at, length) {
      checkRange(source, at, length);
      return whole.read(offset + at, length);
    },
    close() {},
  };
  return source;
}

/** Reads a source to its end and closes it. */
export function readAll(source: ByteSource): Uint8Array {
  try {
    return source.read(0, source.size);
  } finally {
    source.close();
  }
}

/** Writes the parts and commits, or leaves nothing behind. */
export function writeAll(sink: ByteSink, parts: Iterable<Uint8Array>): void {
  try {
    for (const part of parts) sink.write(part);
    sink.commit();
  } finally {
    sink.abort();
  }
}
