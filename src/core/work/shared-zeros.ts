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

export function sharedZeros(length: number, executor: Executor): Float64Array {
  return new Float64Array(sharedMemoryOf(executor)(length * Float64Array.BYTES_PER_ELEMENT));
}
