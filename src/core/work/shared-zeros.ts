import type { Executor } from './executor.js';
import { withHugePages } from '../arrays/huge-pages.js';

/** Zeros that the executor's threads can reach without a copy, for arrays too large to exist twice. */
export function sharedZeros(length: number, executor: Executor): Float64Array {
  if (executor.concurrency === 1 || typeof SharedArrayBuffer === 'undefined')
    return withHugePages(new Float64Array(length));
  return withHugePages(new Float64Array(new SharedArrayBuffer(length * Float64Array.BYTES_PER_ELEMENT)));
}

export type Allocate = (length: number) => Float64Array;

export function sharedMemoryOf(executor: Executor): Allocate {
  return (length) => sharedZeros(length, executor);
}
