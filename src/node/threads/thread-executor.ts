import { addressOf } from '../../core/work/address.js';
import { inlineExecutor, type Executor } from '../../core/work/executor.js';
import { kernelVariant } from '../../numeric/kernels.js';
import { defaultThreads } from '../limits.js';
import { threadPool } from './thread-pool.js';
import { toSharedMemory } from './thread-transfer.js';

/**
 * Runs tasks on `threads` threads: by default one for each core that this process may use, within a
 * container's CPU quota and memory. They start at first use, and idle ones do not keep the process alive.
 * One thread means the calling thread.
 */
export function threadExecutor(threads: number = defaultThreads()): Executor {
  if (threads === 1) return inlineExecutor;
  const pool = threadPool(threads);
  return {
    concurrency: 2 * threads,
    localThreads: threads,
    run: (task, input, signal) =>
      pool.run({ task: addressOf(task), input, variant: kernelVariant() }, signal) as Promise<never>,
    share: toSharedMemory,
    close: () => pool.close(),
  };
}
