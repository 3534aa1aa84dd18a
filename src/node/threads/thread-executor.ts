import { addressOf } from '../../core/work/address.js';
import { inlineExecutor, type Executor } from '../../core/work/executor.js';
import { printOnce } from '../../core/work/print-once.js';
import { kernelVariant } from '../../numeric/kernels.js';
import { defaultThreads } from '../limits.js';
import { BUNDLE_ADVICE, IS_BUNDLED } from '../package-root.js';
import { threadPool } from './thread-pool.js';
import { toSharedMemory } from './thread-transfer.js';

/**
 * Runs tasks on as many threads as `threadExecutor(4)` or `threadExecutor({ threads: 4 })` says:
 * by default one for each core that this process may use, within a
 * container's CPU quota and memory. They start when needed, and idle ones do not keep the process alive.
 * One thread means the calling thread.
 */
export function threadExecutor(count: number | { readonly threads?: number } = {}): Executor {
  const threads = (typeof count === 'object' ? count.threads : count) ?? defaultThreads();
  if (threads === 1) return inlineExecutor;
  const pool = threadPool(threads);
  if (IS_BUNDLED) {
    printOnce(`A bundle cannot start threads, so all work runs on the calling one. ${BUNDLE_ADVICE}`);
    return inlineExecutor;
  }
  return {
    concurrency: 2 * threads,
    localThreads: threads,
    run: (task, input, signal) =>
      pool.run({ task: addressOf(task), input, variant: kernelVariant() }, signal) as Promise<never>,
    share: toSharedMemory,
    close: () => pool.close(),
  };
}
