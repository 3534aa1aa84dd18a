import { throwIfCancelled } from '../../core/work/executor.js';

/** The calls under each caller's signal. They share one listener, since Node warns of a leak past ten. */
const followers = new WeakMap<AbortSignal, Set<AbortController>>();

function followersOf(signal: AbortSignal): Set<AbortController> {
  const known = followers.get(signal);
  if (known) return known;
  const controllers = new Set<AbortController>();
  signal.addEventListener('abort', () => controllers.forEach((one) => one.abort()), { once: true });
  followers.set(signal, controllers);
  return controllers;
}

/** Rejects as soon as `signal` aborts, while the work, which gets a signal of its own, may still be stopping. */
export async function untilCancelled<Result>(
  signal: AbortSignal | undefined,
  work: (signal?: AbortSignal) => Promise<Result>,
): Promise<Result> {
  if (!signal) return work();
  throwIfCancelled(signal);
  const own = new AbortController();
  const aborted = new Promise((resolve) => own.signal.addEventListener('abort', resolve));
  followersOf(signal).add(own);
  try {
    const result = work(own.signal);
    await Promise.race([aborted, result]);
    throwIfCancelled(signal);
    return await result;
  } finally {
    followersOf(signal).delete(own);
  }
}
