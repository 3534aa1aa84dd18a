import { setFlagsFromString } from 'node:v8';

/**
 * For a job of many short stages whose arithmetic is in the kernels. Each thread compiles the same code again,
 * and inlining would take longer than it saves. With heaps this small, V8 would also collect in full many times a second.
 */
export function tuneForShortStages(): void {
  setFlagsFromString('--no-turbo-inlining --heap-growing-percent=100');
}
