import { SonorantError } from './errors.js';
import type { Address, Executor } from './work/executor.js';
import { inlineExecutor } from './work/executor.js';
import type { ByteSource, Files } from './io/files.js';

export interface Hasher {
  update(bytes: Uint8Array): unknown;
  digest(): Uint8Array;
}

export interface ProgramOptions {
  /** A global pattern. Anything else on standard error is then a failure, whatever the exit status. */
  readonly harmless?: RegExp;
}

/** What portable code needs from its host. Importing `sonorant/node` installs Node's. */
export interface Platform {
  readonly files?: Files;
  /** A faster SHA-256 than the portable one. */
  readonly createSha256?: () => Hasher;
  /** Runs a program without a shell and yields its standard output. Throws if it is missing or fails. */
  readonly runProgram?: (
    program: string,
    args: readonly string[],
    input?: Uint8Array,
    options?: ProgramOptions,
  ) => AsyncIterable<Uint8Array>;
  /** Called with each large array before it is first written to. */
  readonly onLargeArray?: (bytes: Uint8Array) => void;
  /** Bytes with a buffer of their own, quicker to get than zeros. They may hold old values. */
  readonly unzeroedBytes?: (length: number) => Uint8Array<ArrayBuffer>;
  /** Bytes of memory that this process may use. */
  readonly memoryLimit?: () => number;
  /** Bytes that can still be written at a path, which need not exist yet. */
  readonly freeDisk?: (path: string) => number;
  /** For calls that name no executor. */
  readonly defaultExecutor: () => Executor;
  readonly importAddress: (address: Address) => Promise<unknown>;
}

function needsNode(what: string): never {
  throw new SonorantError('unsupported', {
    problem: `${what} needs Node.`,
    remedy: "Import from 'sonorant/node', or in a browser pass the data itself.",
  });
}

let current: Platform = {
  defaultExecutor: () => inlineExecutor,
  importAddress: ({ module }) => needsNode(`Loading ${module}`),
};

export function installPlatform(parts: Partial<Platform>): void {
  current = { ...current, ...parts };
}

export function platform(): Platform {
  return current;
}

export function files(): Files {
  return current.files ?? needsNode('Reading or writing a path');
}

/** Opens a file for one job, and closes it. */
export function withFile<Result>(path: string, job: (source: ByteSource) => Result): Result {
  const source = files().open(path);
  try {
    return job(source);
  } finally {
    source.close();
  }
}
