import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import type { Piscina } from 'piscina';
import { errorFromPlain, messageOf, SonorantError } from '../../core/errors.js';
import { throwIfCancelled } from '../../core/work/executor.js';
import { turns } from '../../core/work/turns.js';
import { checkInteger } from '../../core/options.js';
import { PACKAGE_ROOT } from '../addon.js';
import { threadScript } from '../own-modules.js';
import type { Permissions } from './permissions.js';
import { packForThread } from '../../core/work/transfer.js';
import type { ThreadReply, ThreadRequest } from './thread-messages.js';

const MOST_THREADS = 1024;
/** Tasks make few objects and large arrays, which are freed only when the young objects fill this much. */
const YOUNG_MEGABYTES = 3;

export interface ThreadPool {
  /** Copies the input's unshared arrays before it returns. Aborting stops the thread. */
  run(request: ThreadRequest, signal?: AbortSignal): Promise<unknown>;
  close(): Promise<void>;
}

async function startThreads(threads: number, permissions?: Permissions): Promise<Piscina> {
  const { Piscina } = await import('piscina');
  // A user's module imports the library's own modules, and must find the thread running on those.
  const script = permissions?.modules.length
    ? 'dist/node/threads/thread-worker.js'
    : threadScript('threads/thread-worker');
  const pool = new Piscina({
    filename: join(PACKAGE_ROOT, script),
    minThreads: 1,
    maxThreads: threads,
    idleTimeout: Infinity,
    // Flags such as --input-type are errors in a thread.
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_MEGABYTES },
    recordTiming: false,
    workerData: permissions,
  });
  // A thread that dies between tasks loses nothing, and is replaced.
  return pool.on('error', () => {});
}

/** Threads that start as tasks need them, and then stay. Without `permissions` they may load and run anything. */
export function threadPool(threads: number, permissions?: Permissions): ThreadPool {
  checkInteger('threads', threads, 1, MOST_THREADS);
  let pool: Promise<Piscina> | undefined;
  // Piscina's own queue reorders tasks. Once a starting thread has been stopped, it also strands them if the others die.
  const inTurn = turns(threads);

  async function run(request: ThreadRequest, signal?: AbortSignal): Promise<unknown> {
    throwIfCancelled(signal);
    // Each task under way listens to it.
    if (signal) setMaxListeners(0, signal);
    const { value, transferList } = packForThread(request);
    let reply: ThreadReply;
    try {
      const starting = (pool ??= startThreads(threads, permissions));
      const started = await starting;
      reply = await inTurn(async () => {
        if (pool !== starting) throw new Error('the executor was closed');
        return (await started.run(value, { transferList: transferList as never, signal })) as ThreadReply;
      }, signal);
    } catch (cause) {
      throwIfCancelled(signal);
      throw new SonorantError('executor', {
        problem: `A thread stopped while running ${request.task.name}: ${messageOf(cause)}.`,
        remedy: 'If memory ran out, run the job again with fewer threads.',
        cause,
      });
    }
    if (reply.error) throw errorFromPlain(reply.error);
    return reply.output;
  }

  async function close(): Promise<void> {
    const closing = pool;
    pool = undefined;
    await (await closing)?.destroy();
  }

  return { run, close };
}
