import { setFlagsFromString } from 'node:v8';

/** Threads that start under other flags cannot use the compiled code that comes with Node, so most go first. */
const AFTER_MILLISECONDS = 300;

function setFlags(): void {
  // With heaps this small, V8 would collect in full many times a second.
  setFlagsFromString('--heap-growing-percent=100');
  // Node 20 has only the slow optimiser, which each thread runs on the same code. That repays only the hottest.
  if (process.versions.node.startsWith('20.'))
    setFlagsFromString('--interrupt-budget=400000 --max-bytecode-size-for-early-opt=0');
}

/** Suits V8 to a job that has just begun, and whose arithmetic is in the kernels. */
export function tuneEngine(): void {
  setTimeout(setFlags, AFTER_MILLISECONDS).unref();
}
