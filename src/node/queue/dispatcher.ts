// The coordinator's side of the queue: it posts jobs, waits for their results, and reposts any that the
// server has lost.
import { errorFromPlain, SonorantError, type PlainError } from '../../core/errors.js';
import { counted } from '../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { connect, within } from './connection.js';
import { ATTEMPTS, probe, QUEUE_NAME, readRoster, type JobData } from './protocol.js';
import type { ServerAddress } from './server-address.js';
import { isLasting, isRefusal, serverFailure } from './server-errors.js';
import { watchQueue } from './watch-queue.js';

const LEAVING_MILLISECONDS = 300;
/** How many times the server may lose one job. */
const MOST_LOSSES = 10;
const KEPT_EVENTS = 20_000;

interface Posted {
  readonly data: JobData;
  readonly settle: (error?: Error) => void;
  /** Consecutive checks that did not find the job. One is not enough: its completion event may be on the way. */
  misses: number;
  losses: number;
}

export interface Dispatcher {
  /** The threads of all live workers. */
  threads(): number;
  /** Resolves once the job's result is in its file. */
  dispatch(data: JobData): Promise<void>;
  withdraw(stamp: string): void;
  close(): Promise<void>;
}

/** A worker reports an error as JSON. Any other reason is BullMQ's, for a job whose workers stopped responding. */
function failureOf(reason: string, { task }: JobData): Error {
  if (reason.startsWith('{')) return errorFromPlain(JSON.parse(reason) as PlainError);
  return new SonorantError('executor', {
    problem: `${ATTEMPTS} workers in turn died or fell silent while running ${task.name} (${reason}).`,
    remedy: 'If they ran out of memory, give them fewer threads, and run the job again.',
  });
}

export async function openDispatcher(
  address: ServerAddress,
  waitSeconds: number,
  work: WorkOptions,
): Promise<Dispatcher> {
  const { bullmq, redis, settings } = await connect(address, work);
  const posted = new Map<string, Posted>();
  const ignore = (): void => {}; // The watch reports a lost server once, not once for each attempt.
  function failAll(error: Error): void {
    for (const job of [...posted.values()]) job.settle(error);
  }
  let lastingFailure: SonorantError | undefined;
  function onError(error: unknown): void {
    if (isLasting(error)) failAll((lastingFailure = serverFailure(error, address)));
  }
  const streams = { events: { maxLen: KEPT_EVENTS } };
  const queue = new bullmq.Queue<JobData>(QUEUE_NAME, { ...settings, streams }).on('error', onError);
  // From the oldest event, since a job may end before the first read begins.
  const events = new bullmq.QueueEvents(QUEUE_NAME, { ...settings, lastEventId: '0-0' })
    .on('error', onError)
    .on('completed', ({ jobId }) => posted.get(jobId)?.settle())
    .on('failed', ({ jobId, failedReason }) => {
      const job = posted.get(jobId);
      job?.settle(failureOf(failedReason, job.data));
    })
    .on('stalled', ({ jobId }) => {
      const job = posted.get(jobId);
      if (job)
        warn(work, `A worker fell silent while running ${job.data.task.name}, so another will run it.`);
    });

  const failure = (problem: string, remedy: string): SonorantError =>
    new SonorantError('executor', { where: address.shown, problem, remedy });

  function post({ data, settle }: Posted): void {
    const options = { jobId: data.stamp, attempts: ATTEMPTS, removeOnComplete: true, removeOnFail: true };
    queue.add(data.task.name, data, options).catch((error: unknown) => {
      // Otherwise the job counts as lost, and is posted again.
      if (isRefusal(error)) settle(serverFailure(error, address));
    });
  }

  let threads = 0;
  async function takeStock(): Promise<void> {
    const jobs = [...posted.values()];
    const [workers, found] = await Promise.all([
      readRoster(redis),
      redis.pipeline(jobs.map(({ data }) => ['exists', queue.toKey(data.stamp)])).exec(),
      probe(redis),
    ]);
    const now = workers.reduce((total, worker) => total + worker.threads, 0);
    if (now > 0 && now !== threads)
      note(work, `Queue: ${counted(workers.length, 'worker')} with ${counted(now, 'thread')}.`);
    threads = now;
    jobs.forEach((job, i) => {
      job.misses = found?.[i][1] === 0 ? job.misses + 1 : 0;
      if (job.misses < 2 || !posted.has(job.data.stamp)) return;
      job.misses = 0;
      if (++job.losses <= MOST_LOSSES) post(job);
      else job.settle(failure('The server keeps losing jobs.', 'Set its maxmemory-policy to noeviction.'));
    });
  }

  const watched = { address, redis, takeStock, onError, failAll };
  const stopWatching = await watchQueue(
    { ...watched, hasJobs: () => posted.size > 0, hasWorkers: () => threads > 0 },
    waitSeconds,
    work,
  );

  const removals = new Set<Promise<unknown>>();
  function forget(stamp: string, isLive: boolean): void {
    if (!posted.delete(stamp) || !isLive) return;
    const removal: Promise<unknown> = queue
      .remove(stamp)
      .catch(ignore)
      .finally(() => removals.delete(removal));
    removals.add(removal);
  }

  return {
    threads: () => threads,
    dispatch: (data) =>
      new Promise((resolve, reject) => {
        function settle(error?: Error): void {
          forget(data.stamp, error !== undefined);
          if (error) reject(error);
          else resolve();
        }
        const job = { data, settle, misses: 0, losses: 0 };
        if (lastingFailure) return reject(lastingFailure);
        posted.set(data.stamp, job);
        post(job);
      }),
    withdraw: (stamp) => forget(stamp, true),
    async close() {
      stopWatching();
      for (const stamp of [...posted.keys()]) forget(stamp, true);
      await within(LEAVING_MILLISECONDS, Promise.allSettled([...removals, events.close()]));
      await within(LEAVING_MILLISECONDS, queue.close().catch(ignore));
      redis.disconnect();
    },
  };
}
