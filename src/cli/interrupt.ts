import { throwIfCancelled } from '../core/work/executor.js';
import { reportFailure } from './failure.js';

/** How long to wait for a cancelled job. Outputs are written atomically, so exiting early is safe. */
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

  // A second signal has its default effect, and ends the process.
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    return await job(controller.signal);
  } finally {
    isRunning = false;
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}
