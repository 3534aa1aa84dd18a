// A worker's own thread only moves files and renews leases. Tasks run on other threads, since BullMQ takes a
// blocked event loop for a dead worker.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { errorToPlain, locatedAt, messageOf, SonorantError, type ErrorCode } from '../../core/errors.js';
import { counted } from '../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { availableVariants } from '../addon.js';
import type { Permissions } from '../threads/permissions.js';
import { threadPool } from '../threads/thread-pool.js';
import { connect, within } from './connection.js';
import { sharedArrays } from './loaded-arrays.js';
import { packParcel, readParcel, writeParcel } from './parcel.js';
import { ATTEMPTS, inputPath, QUEUE_NAME, readRoster, resultPath, signIn, signOut } from './protocol.js';
import type { JobData, WorkerCard } from './protocol.js';
import { checkFitness, checkPaths, exists } from './refusals.js';
import type { ServerAddress } from './server-address.js';
import { complaintOf, isLasting, isRefusal, serverFailure } from './server-errors.js';

export interface ServeOptions extends Pick<WorkOptions, 'onEvent'> {
  readonly threads: number;
  readonly permissions: Permissions;
  /** Seconds of silence after which this worker's tasks go to others. */
  readonly lease: number;
  /** Stops the worker, which hands its unfinished tasks back. */
  readonly signal: AbortSignal;
}

export interface Served {
  completed: number;
  failed: number;
}

const LEAVING_MILLISECONDS = 400;
const RETRY_MILLISECONDS = 500;
/** Errors that may be temporary or particular to one machine. Retrying any other SonorantError is pointless. */
const WORTH_RETRYING: readonly ErrorCode[] = ['executor', 'io', 'limit', 'missing-file'];

/** Runs the queue's tasks until the signal is aborted. It waits for a lost server, and throws at a lasting refusal. */
export async function serveQueue(address: ServerAddress, options: ServeOptions): Promise<Served> {
  const { threads } = options;
  const givingUp = new AbortController();
  const signal = AbortSignal.any([options.signal, givingUp.signal]);
  const { bullmq, redis, settings } = await connect(address, options);
  const id = randomUUID();
  const name = `Worker ${process.pid} on ${hostname()}`;
  const card: WorkerCard = { threads, architecture: process.arch, variants: availableVariants() };
  const lease = Math.ceil(options.lease * 1000);
  const pool = threadPool(threads, options.permissions);
  const shared = sharedArrays();
  const served = { completed: 0, failed: 0 };
  const stopped = new Promise((resolve) => signal.addEventListener('abort', resolve));

  async function runJob(job: JobData): Promise<void> {
    try {
      await checkFitness(job, card, () => readRoster(redis));
      await checkPaths(job);
    } catch (error) {
      throw error instanceof SonorantError ? locatedAt(name, error) : error;
    }
    // A job that the server lost may have been done before.
    if (await exists(resultPath(job))) return;
    const { value: input } = await readParcel(inputPath(job), job.stamp, shared.load);
    const output = await pool.run({ task: job.task, variant: job.variant, input }, signal);
    if (await exists(inputPath(job))) await writeParcel(resultPath(job), packParcel(job.stamp, output));
    served.completed++;
  }

  let lastComplaint = '';
  function complain(message: string): void {
    if (message !== lastComplaint) warn(options, message);
    lastComplaint = message;
  }

  const worker = new bullmq.Worker<JobData>(
    QUEUE_NAME,
    async (job, token) => {
      try {
        await runJob(job.data);
      } catch (error) {
        if (signal.aborted) {
          await job.moveToWait(token);
          throw new bullmq.WaitingError();
        }
        served.failed++;
        complain(`${job.name} failed: ${messageOf(error)}`);
        const isFinal = error instanceof SonorantError && !WORTH_RETRYING.includes(error.code);
        throw new (isFinal ? bullmq.UnrecoverableError : Error)(JSON.stringify(errorToPlain(error)));
      }
    },
    {
      ...settings,
      // One more, so that a job's files are read while the threads work.
      concurrency: threads + 1,
      lockDuration: lease,
      lockRenewTime: lease / 3,
      stalledInterval: Math.ceil(lease / 3),
      maxStalledCount: ATTEMPTS - 1,
      runRetryDelay: RETRY_MILLISECONDS,
    },
  );
  function onError(error: unknown): void {
    if (redis.status !== 'ready' || signal.aborted) return;
    if (isLasting(error)) return givingUp.abort(serverFailure(error, address));
    complain(isRefusal(error) ? serverFailure(error, address).message : `${complaintOf(error, address)}.`);
  }
  worker.on('error', (error) => {
    onError(error);
    // After an error BullMQ asks for a job again at once, which would spin while the server is full or loading.
    if (worker.isPaused() || signal.aborted) return;
    void worker.pause(true);
    setTimeout(() => void (signal.aborted || worker.resume()), RETRY_MILLISECONDS).unref();
  });

  function heartbeat(): void {
    if (redis.status === 'ready') signIn(redis, id, card, lease).catch(onError); // The next beat tries again.
    void shared.prune();
  }
  redis.on('reconnecting', () => complain(`Lost ${address.shown}. Trying again until it is back.`));
  redis.on('ready', () => {
    lastComplaint = '';
    note(options, `${address.shown} is back.`);
    heartbeat();
  });
  const timer = setInterval(heartbeat, Math.min(lease / 3, 1000));
  heartbeat();
  note(options, `${name} serves ${address.shown} with ${counted(threads, 'thread')}.`);

  if (!signal.aborted) await stopped;
  clearInterval(timer);
  await within(LEAVING_MILLISECONDS, Promise.allSettled([worker.close(), signOut(redis, id), pool.close()]));
  redis.disconnect();
  givingUp.signal.throwIfAborted();
  return served;
}
