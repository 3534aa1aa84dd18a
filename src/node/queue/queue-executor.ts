import { setMaxListeners } from 'node:events';
import { rm } from 'node:fs/promises';
import { addressOf } from '../../core/work/address.js';
import { throwIfCancelled, type Executor, type Task } from '../../core/work/executor.js';
import { SonorantError } from '../../core/errors.js';
import { checkNumber } from '../../core/options.js';
import { VERSION } from '../../core/version.js';
import type { WorkEvent } from '../../core/work/work.js';
import { kernelVariant } from '../../numeric/kernels.js';
import { memoryLimit } from '../limits.js';
import { BUNDLE_ADVICE, IS_BUNDLED } from '../package-root.js';
import { threadExecutor } from '../threads/thread-executor.js';
import { openDispatcher, type Dispatcher } from './dispatcher.js';
import { makeExchangeFolder, type ExchangeFolder } from './exchange-folder.js';
import { namedPaths } from './named-paths.js';
import { packParcel, readParcel, writeParcel } from './parcel.js';
import { inputPath, resultPath, type JobData } from './protocol.js';
import { parseServerAddress } from './server-address.js';
import { sharedFiles } from './shared-files.js';

export interface QueueOptions {
  /**
   * Where inputs and results pass, in a folder of their own that is removed afterwards. Every worker must see
   * it at the same path. The working folder by default.
   */
  readonly folder?: string;
  /** Seconds to wait for a worker, or for a lost server, before failing. 60 by default. */
  readonly wait?: number;
  /** This machine's threads, for the updates of large models. One for each core by default. */
  readonly threads?: number;
  /** Called when workers join or leave, and when the queue is waiting. */
  readonly onEvent?: (event: WorkEvent) => void;
}

const LEAST_CONCURRENCY = 2;
/** Results that wait for their turn may fill this share of the memory. */
const RESULTS_SHARE = 1 / 8;

/** The promise, or a `cancelled` error as soon as either signal is aborted. */
async function unlessCancelled<Value>(promise: Promise<Value>, signals: AbortSignal[]): Promise<Value> {
  let cancel = (): void => {};
  const cancelled = new Promise<void>((resolve) => (cancel = resolve));
  setMaxListeners(0, ...signals);
  for (const signal of signals) signal.addEventListener('abort', cancel);
  try {
    await Promise.race([promise, signals.some(({ aborted }) => aborted) || cancelled]);
    signals.forEach(throwIfCancelled);
    return await promise;
  } finally {
    for (const signal of signals) signal.removeEventListener('abort', cancel);
  }
}

/**
 * Runs tasks on every machine where `sonorant worker` serves the Redis or Valkey server at `url`, such as
 * `redis://head:6379`. The results are those of threads, to the bit. Needs the packages bullmq and ioredis.
 * It connects at first use, and keeps the process alive until `close`.
 */
export function queueExecutor(url: string, options: QueueOptions = {}): Executor {
  if (IS_BUNDLED)
    throw new SonorantError('unsupported', {
      problem: 'A bundle cannot use a queue.',
      remedy: BUNDLE_ADVICE,
    });
  const address = parseServerAddress(url);
  const wait = checkNumber('wait', options.wait ?? 60, 0);
  const parent = options.folder ?? process.cwd();
  const resultBudget = RESULTS_SHARE * memoryLimit();
  const { share, lend } = sharedFiles();
  const nearby = threadExecutor(options.threads);
  let closing = new AbortController();
  let exchange: ExchangeFolder | undefined;
  let opening: Promise<Dispatcher> | undefined;
  let dispatcher: Dispatcher | undefined;
  let count = 0;
  let resultBytes = 0;

  const openExchange = (): ExchangeFolder => (exchange ??= makeExchangeFolder(parent));

  function open(): Promise<Dispatcher> {
    opening ??= openDispatcher(address, wait, { onEvent: options.onEvent }).catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    return opening;
  }

  async function run<Input, Output>(
    task: Task<Input, Output>,
    input: Input,
    signal?: AbortSignal,
  ): Promise<Output> {
    throwIfCancelled(signal);
    const signals = signal ? [signal, closing.signal] : [closing.signal];
    const { path: folder, id } = openExchange();
    const job: JobData = {
      version: VERSION,
      variant: kernelVariant(),
      architecture: process.arch,
      task: addressOf(task),
      folder,
      stamp: `${id}-${count++}`,
      paths: namedPaths(input),
    };
    const loan = lend(job.folder);
    try {
      const written = writeParcel(inputPath(job), packParcel(job.stamp, input, loan.placeOf));
      [dispatcher] = await unlessCancelled(Promise.all([open(), written, loan.written()]), signals);
      await unlessCancelled(dispatcher.dispatch(job), signals);
      const { value, bytes } = await readParcel(resultPath(job), job.stamp);
      resultBytes = bytes;
      return value as Output;
    } finally {
      dispatcher?.withdraw(job.stamp);
      loan.end();
      await Promise.allSettled([rm(inputPath(job)), rm(resultPath(job))]);
    }
  }

  return {
    get concurrency() {
      const most = Math.min(2 * (dispatcher?.threads() ?? 0), Math.floor(resultBudget / resultBytes));
      return Math.max(most, LEAST_CONCURRENCY);
    },
    localThreads: 0,
    nearby,
    scratch: () => openExchange().path,
    run,
    share,
    async close() {
      const [folder, opened] = [exchange, opening];
      closing.abort();
      closing = new AbortController();
      exchange = opening = dispatcher = undefined;
      await (await opened?.catch(() => undefined))?.close();
      folder?.remove();
      await nearby.close();
    },
  };
}
