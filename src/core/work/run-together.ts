import { executorOf, workOf, type WorkEvent, type WorkOptions } from './work.js';

/**
 * Runs a job for each item, all at once, so that one's tasks keep the threads busy while another works alone.
 * Their events come as if they ran in turn. If one fails, those after it stop at their next event, and the first
 * failure in order is thrown once all have ended.
 */
export async function runTogether<Item, Result>(
  items: readonly Item[],
  job: (item: Item, work: WorkOptions, index: number) => Promise<Result>,
  options: WorkOptions,
): Promise<Result[]> {
  const results: Result[] = [];
  if (executorOf(options).concurrency === 1) {
    for (const [i, item] of items.entries()) results.push(await job(item, workOf(options), i));
    return results;
  }
  let turn = 0;
  let failure: { error: unknown } | undefined;
  const waiting = items.map((): WorkEvent[] => []);
  const running = items.map((item, i) => {
    function onEvent(event: WorkEvent): void {
      if (failure) throw failure.error;
      if (i === turn) options.onEvent?.(event);
      else if (event.type !== 'progress') waiting[i].push(event);
    }
    return job(item, { ...workOf(options), onEvent }, i);
  });
  const ended = Promise.allSettled(running);
  try {
    for (; turn < items.length; turn++) {
      for (const event of waiting[turn]) options.onEvent?.(event);
      results.push(await running[turn]);
    }
    return results;
  } catch (error) {
    failure = { error };
    await ended;
    throw error;
  }
}
