import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { Piscina } from 'piscina';
import { addressOf } from '../core/address.js';
import { errorFromPlain, messageOf, SonorantError } from '../core/errors.js';
import { inlineExecutor, throwIfCancelled, type Executor, type Task } from '../core/executor.js';
import { checkInteger } from '../core/options.js';
import { kernelVariant } from '../numeric/kernels.js';
import { PACKAGE_ROOT } from './addon.js';
import { packForThread, toSharedMemory } from './thread-transfer.js';
import type { ThreadReply, ThreadRequest } from './thread-worker.js';

const MOST_THREADS = 1024;

async function startPool(threads: number): Promise<Piscina> {
  const { Piscina } = await import('piscina');
  return new Piscina({
    filename: join(PACKAGE_ROOT, 'dist', 'node', 'thread-worker.js'),
    minThreads: threads,
    maxThreads: threads,
    // Flags such as --input-type are errors in a thread.
    execArgv: [],
    recordTiming: false,
  });
}

/**
 * Runs tasks on `threads` threads, by default one for each core that this process may use. They start at
 * first use, and idle ones do not keep the process alive. One thread means the calling thread.
 */
export function threadExecutor(threads: number = availableParallelism()): Executor {
  if (checkInteger('threads', threads, 1, MOST_THREADS) === 1) return inlineExecutor;
  let pool: Promise<Piscina> | undefined;

  async function run<Input, Output>(
    task: Task<Input, Output>,
    input: Input,
    signal?: AbortSignal,
  ): Promise<Output> {
    throwIfCancelled(signal);
    const request: ThreadRequest = { task: addressOf(task), input, variant: kernelVariant() };
    const { value, transferList } = packForThread(request);
    let reply: ThreadReply;
    try {
      reply = (await (
        await (pool ??= startPool(threads))
      ).run(value, { transferList: transferList as never, signal })) as ThreadReply;
    } catch (cause) {
      throwIfCancelled(signal);
      throw new SonorantError('executor', {
        problem: `A thread stopped while running ${task.name}: ${messageOf(cause)}.`,
        remedy: 'If memory ran out, use fewer threads. Finished work is kept: run the job again.',
        cause,
      });
    }
    if (reply.error) throw errorFromPlain(reply.error);
    return reply.output as Output;
  }

  return {
    concurrency: 2 * threads,
    run,
    share: toSharedMemory,
    async close() {
      const closing = pool;
      pool = undefined;
      await (await closing)?.destroy();
    },
  };
}
