// The coordinator's side of the queue: it posts jobs, waits for their results, and reposts any that the
// server has lost.
import { errorFromPlain, SonorantError, type PlainError } from '../../core/errors.js';
import { counted, formatDuration } from '../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { complaintOf, connect, within } from './connection.js';
import { ATTEMPTS, QUEUE_NAME, readRoster, type JobData } from './protocol.js';
import type { ServerAddress } from './server-address.js';

const TICK_MILLISECONDS = 500;
const LEAVING_MILLISECONDS = 300;
/** A server that takes this many ticks to answer is treated as lost. */
const SILENT_TICKS = 20;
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
  const { bullmq, redis } = await connect(address);
  const posted = new Map<string, Posted>();
  const ignore = (): void => {}; // The watch below reports a lost server once, not once for each attempt.
  const streams = { events: { maxLen: KEPT_EVENTS } };
  const queue = new bullmq.Queue<JobData>(QUEUE_NAME, { connection: redis, streams }).on('error', ignore);
  // From the oldest event, since a job may end before the first read begins.
  const events = new bullmq.QueueEvents(QUEUE_NAME, { connection: redis, lastEventId: '0-0' })
    .on('error', ignore)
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
      if (redis.status !== 'ready') return;
      settle(failure(`The server refused a job (${complaintOf(error, address)}).`, 'Check its log.'));
    });
  }

  let threads = 0;
  async function takeStock(): Promise<void> {
    const jobs = [...posted.values()];
    const [workers, found] = await Promise.all([
      readRoster(redis),
      redis.pipeline(jobs.map(({ data }) => ['exists', queue.toKey(data.stamp)])).exec(),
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

  // Time is counted in ticks, so that a pause of the coordinator itself does not cause a timeout.
  let unansweredTicks = 0;
  let troubledTicks = 0;
  function watch(): void {
    if (unansweredTicks++ === 0)
      void takeStock()
        .then(ignore, ignore)
        .then(() => (unansweredTicks = 0));
    const isLost = redis.status !== 'ready' || unansweredTicks > SILENT_TICKS;
    troubledTicks = posted.size > 0 && (isLost || threads === 0) ? troubledTicks + 1 : 0;
    const wait = formatDuration(waitSeconds);
    const start = `sonorant worker --queue ${address.shown}`;
    if (troubledTicks === 2) {
      const trouble = isLost ? 'does not answer' : `has no worker. Start one with: ${start}`;
      warn(work, `The queue at ${address.shown} ${trouble} (waiting up to ${wait}).`);
    }
    if (troubledTicks < 2 || troubledTicks * TICK_MILLISECONDS < waitSeconds * 1000) return;
    const error = isLost
      ? failure(
          `The queue server has not answered for ${wait}.`,
          'Start it, then run the same command again.',
        )
      : failure(`No worker came in ${wait}.`, `Run \`${start}\` on each machine, or raise \`wait\`.`);
    troubledTicks = 0;
    for (const job of [...posted.values()]) job.settle(error);
  }
  await within(TICK_MILLISECONDS, takeStock().catch(ignore));
  const timer = setInterval(watch, TICK_MILLISECONDS);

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
        posted.set(data.stamp, job);
        post(job);
      }),
    withdraw: (stamp) => forget(stamp, true),
    async close() {
      clearInterval(timer);
      for (const stamp of [...posted.keys()]) forget(stamp, true);
      await within(LEAVING_MILLISECONDS, Promise.allSettled([...removals, events.close()]));
      await within(LEAVING_MILLISECONDS, queue.close().catch(ignore));
      redis.disconnect();
    },
  };
}
