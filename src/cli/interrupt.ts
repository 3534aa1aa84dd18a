import { throwIfCancelled } from '../core/work/executor.js';
import { pipeReading } from '../node/files/read-pipe.js';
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
  const listen = (): void => void process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  const stopListening = (): void => void process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  listen();
  // No handler can run while a pipe is read, so a signal then ends the process at once.
  pipeReading.on('start', stopListening).on('end', listen);
  try {
    return await job(controller.signal);
  } finally {
    isRunning = false;
    pipeReading.off('start', stopListening).off('end', listen);
    stopListening();
  }
}
