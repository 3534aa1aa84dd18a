import type { Executor } from './executor.js';
import { withHugePages } from '../arrays/huge-pages.js';

/** Whether the executor's tasks may run on other threads, which could then share memory with this one. */
export function canShareMemory(executor: Executor): boolean {
  return executor.concurrency > 1 && typeof SharedArrayBuffer !== 'undefined';
}

/** Gives so many bytes of zeros. */
export type Allocate = (bytes: number) => ArrayBuffer;

export function allocateZeros(bytes: number, isShared = false): ArrayBuffer {
  const buffer = (isShared ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes)) as ArrayBuffer;
  withHugePages(new DataView(buffer));
  return buffer;
}

/** Memory that the executor's threads can reach without a copy, for arrays too large to exist twice. */
export function sharedMemoryOf(executor: Executor): Allocate {
  return (bytes) => allocateZeros(bytes, canShareMemory(executor));
}

// The collector does not count shared memory, so much of it may lie dead. Until that is freed it can serve again.
const idle = new Set<WeakRef<ArrayBufferLike>>();

/** Like `sharedMemoryOf`, but the memory may hold old values. */
export function spareMemoryOf(executor: Executor): Allocate {
  return (bytes) => {
    for (const kept of canShareMemory(executor) ? idle : []) {
      const buffer = kept.deref();
      if (!buffer || buffer.byteLength === bytes) idle.delete(kept);
      if (buffer?.byteLength === bytes) return buffer as ArrayBuffer;
    }
    return sharedMemoryOf(executor)(bytes);
  };
}

/** Offers the memory of arrays that no task or caller will use again. */
export function giveUpMemory(arrays: Iterable<ArrayBufferView>): void {
  for (const { buffer } of arrays) if (!(buffer instanceof ArrayBuffer)) idle.add(new WeakRef(buffer));
}
