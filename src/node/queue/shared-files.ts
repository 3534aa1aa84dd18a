// The coordinator's side of `share`: each large array becomes a file when a task first needs it.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { privateCopy, ARRAY_OF, dtypeOf, mapArrays, type TypedArray } from '../../core/arrays/tensor.js';
import { LEAST_SHARED_BYTES } from '../../core/work/transfer.js';
import type { SharedPlace } from './parcel.js';
import { writeArrays } from './raw-file.js';

interface SharedArray {
  readonly byteOffset: number;
  readonly byteLength: number;
  file?: { readonly path: string; readonly written: Promise<void> };
  /** Unfinished tasks that name the file. */
  users: number;
  isWanted: boolean;
}

/** The shared files of one task. */
export interface Loan {
  readonly placeOf: (array: TypedArray) => SharedPlace | undefined;
  written(): Promise<unknown>;
  end(): void;
}

export interface SharedFiles {
  readonly share: <Value>(value: Value) => Value;
  readonly lend: (folder: string) => Loan;
}

function removeIfUnwanted(shared: SharedArray): void {
  const { file } = shared;
  if (!file || shared.isWanted || shared.users > 0) return;
  shared.file = undefined;
  file.written.then(() => rm(file.path, { force: true })).catch(() => {}); // Its folder goes in the end.
}

function retire(shared: SharedArray): void {
  shared.isWanted = false;
  removeIfUnwanted(shared);
}

export function sharedFiles(): SharedFiles {
  // Each shared array has a buffer object of its own, so any view of that buffer is known to be in its file.
  const byBuffer = new WeakMap<ArrayBufferLike, SharedArray>();
  const lastByMemory = new WeakMap<ArrayBufferLike, Map<number, SharedArray>>();
  const collected = new FinalizationRegistry(retire);
  let count = 0;

  function shareArray(array: TypedArray): TypedArray {
    if (array.byteLength < LEAST_SHARED_BYTES || byBuffer.has(array.buffer)) return array;
    const Type = ARRAY_OF[dtypeOf(array)];
    // Training overwrites its shared memory and shares it again. A clone is a new handle on the same memory.
    const isReused = array.buffer instanceof SharedArrayBuffer;
    const own = isReused
      ? new Type(
          structuredClone<ArrayBufferLike>(array.buffer) as ArrayBuffer,
          array.byteOffset,
          array.length,
        )
      : privateCopy(array);
    const shared = { byteOffset: own.byteOffset, byteLength: own.byteLength, users: 0, isWanted: true };
    byBuffer.set(own.buffer, shared);
    collected.register(own.buffer, shared);
    if (isReused) {
      const byOffset = lastByMemory.get(array.buffer) ?? new Map<number, SharedArray>();
      const last = byOffset.get(array.byteOffset);
      if (last) retire(last);
      lastByMemory.set(array.buffer, byOffset.set(array.byteOffset, shared));
    }
    return own;
  }

  function lend(folder: string): Loan {
    const used = new Set<SharedArray>();
    function placeOf({ buffer, byteOffset, byteLength }: TypedArray): SharedPlace | undefined {
      const shared = byBuffer.get(buffer);
      const offset = byteOffset - (shared?.byteOffset ?? 0);
      if (!shared || offset < 0 || offset + byteLength > shared.byteLength) return undefined;
      if (!shared.file?.path.startsWith(folder)) {
        const path = join(folder, `${count++}.shared`);
        const written = writeArrays(path, [new DataView(buffer, shared.byteOffset, shared.byteLength)]);
        written.catch(() => (shared.file = undefined)); // The tasks that wait for it report why.
        shared.file = { path, written };
      }
      if (!used.has(shared)) shared.users++;
      used.add(shared);
      return { path: shared.file.path, offset };
    }
    return {
      placeOf,
      written: () => Promise.all(Array.from(used, async ({ file }) => file?.written)),
      end() {
        for (const shared of used) {
          shared.users--;
          removeIfUnwanted(shared);
        }
      },
    };
  }

  return { share: (value) => mapArrays(value, shareArray) as typeof value, lend };
}
