import { throwIfCancelled } from '../core/work/executor.js';
import { reportFailure } from './failure.js';

/** Every output survives a kill, so a job that is slow to unwind is not waited for. */
const GRACE_MILLISECONDS = 500;

/** Runs a job with a signal that Ctrl-C or SIGTERM aborts. `beforeExit` runs if the job has to be cut off. */
export async function untilInterrupted<Result>(
  job: (signal: AbortSignal) => Promise<Result>,
  beforeExit?: () => void,
): Promise<Result> {
  const controller = new AbortController();
  let isRunning = true;

  function exit(): void {
    try {
      beforeExit?.();
      if (isRunning) throwIfCancelled(controller.signal);
    } catch (error) {
      reportFailure(error);
    }
    process.exit();
  }
  function interrupt(): void {
    controller.abort();
    setTimeout(exit, GRACE_MILLISECONDS).unref();
  }

  // After the first, a signal has its usual effect.
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    return await job(controller.signal);
  } finally {
    isRunning = false;
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}
