import { setFlagsFromString } from 'node:v8';
import { defineTask, type Task } from '../core/work/executor.js';
import { executorOf, type WorkOptions } from '../core/work/work.js';

const FLAGS = [
  // Each thread compiles the same code again, which repays only the hottest.
  '--interrupt-budget=400000 --max-bytecode-size-for-early-opt=0',
  // With heaps this small, V8 would collect in full many times a second.
  '--heap-growing-percent=100',
].join(' ');

export const idleTask: Task<undefined, void> = defineTask(import.meta.url, 'idleTask', () => {});

/**
 * For a job of many short stages whose arithmetic is in the kernels. The threads start first, since with other
 * flags they could not use the compiled code that comes with Node.
 */
export function tuneForShortStages(work: WorkOptions): void {
  const executor = executorOf(work);
  const local = executor.nearby ?? executor;
  const started = Array.from({ length: local.localThreads ?? 1 }, () => local.run(idleTask, undefined));
  void Promise.allSettled(started).then(() => setFlagsFromString(FLAGS));
}
