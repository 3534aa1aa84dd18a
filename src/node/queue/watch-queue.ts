// The coordinator's patience: a warning soon after jobs are held up, and a failure after the wait.
import type { Redis } from 'ioredis';
import { SonorantError } from '../../core/errors.js';
import { formatDuration } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { within } from './connection.js';
import type { ServerAddress } from './server-address.js';
import { isRefusal, serverFailure } from './server-errors.js';

const TICK_MILLISECONDS = 500;
/** A server that takes this many ticks to answer is as good as gone. */
const SILENT_TICKS = 20;

export interface WatchedQueue {
  readonly address: ServerAddress;
  readonly redis: Redis;
  /** Asks the server about its workers and jobs. */
  takeStock(): Promise<void>;
  hasJobs(): boolean;
  hasWorkers(): boolean;
  /** Hears why taking stock failed. */
  onError(error: unknown): void;
  failAll(error: Error): void;
}

/** Takes stock now and at each tick. Returns the way to stop. */
export async function watchQueue(
  queue: WatchedQueue,
  waitSeconds: number,
  work: WorkOptions,
): Promise<() => void> {
  const { address, redis } = queue;
  const wait = formatDuration(waitSeconds);
  // Time is counted in ticks, so that a coordinator that was itself busy or suspended blames nobody.
  let unansweredTicks = 0;
  let troubledTicks = 0;
  let stockError: unknown;

  function hear(error?: unknown): void {
    unansweredTicks = 0;
    stockError = error;
    queue.onError(error);
  }

  function findTrouble(): { warning: string; failure: SonorantError } | undefined {
    const trouble = (state: string, problem: string, remedy: string): ReturnType<typeof findTrouble> => ({
      warning: `The queue at ${address.shown} ${state} (waiting up to ${wait}).`,
      failure: new SonorantError('executor', { where: address.shown, problem, remedy }),
    });
    if (isRefusal(stockError)) {
      const failure = serverFailure(stockError, address);
      return { warning: `${failure.message} Waiting up to ${wait}.`, failure };
    }
    if (redis.status !== 'ready' || unansweredTicks > SILENT_TICKS || stockError !== undefined) {
      const remedy = 'Start it, then run the same command again.';
      return trouble('does not answer', `The queue server has not answered for ${wait}.`, remedy);
    }
    if (queue.hasWorkers()) return undefined;
    const start = `sonorant worker --queue ${address.shown}`;
    const remedy = `Run \`${start}\` on each machine, or raise \`wait\`.`;
    return trouble(`has no worker. Start one with: ${start}`, `No worker came in ${wait}.`, remedy);
  }

  function tick(): void {
    if (unansweredTicks++ === 0) queue.takeStock().then(hear, hear);
    const trouble = queue.hasJobs() ? findTrouble() : undefined;
    troubledTicks = trouble ? troubledTicks + 1 : 0;
    if (!trouble || troubledTicks < 2) return;
    if (troubledTicks === 2) warn(work, trouble.warning);
    if (troubledTicks * TICK_MILLISECONDS < waitSeconds * 1000) return;
    troubledTicks = 0;
    queue.failAll(trouble.failure);
  }

  await within(TICK_MILLISECONDS, queue.takeStock().then(hear, hear));
  const timer = setInterval(tick, TICK_MILLISECONDS);
  return () => clearInterval(timer);
}
