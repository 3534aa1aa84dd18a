/** Runs a job when its turn comes. An abort ends the wait. */
export type InTurn = <Result>(job: () => Promise<Result>, signal?: AbortSignal) => Promise<Result>;

/** Lets `most` jobs run at once, in the order that they come. */
export function turns(most: number): InTurn {
  const waiting = new Set<() => void>();
  let free = most;

  const wait = (signal?: AbortSignal): Promise<void> =>
    new Promise((resolve, reject) => {
      const leave = (): void => (waiting.delete(enter), reject(signal?.reason as Error));
      const enter = (): void => (signal?.removeEventListener('abort', leave), resolve());
      waiting.add(enter);
      signal?.addEventListener('abort', leave, { once: true });
    });

  return async (job, signal) => {
    signal?.throwIfAborted();
    if (free > 0) free--;
    else await wait(signal);
    try {
      return await job();
    } finally {
      const [next] = waiting;
      if (waiting.delete(next)) next();
      else free++;
    }
  };
}
