// Chooses where a recogniser's work runs, and loads its model there.
import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import { printOnce } from '../../core/work/print-once.js';
import type { Recogniser } from '../recogniser-model.js';
import type { OpenRecogniserOptions, WebWorker } from '../recogniser/options.js';
import { BROWSER_MODELS, type BuiltInModels, type ModelSource } from '../recogniser/resolve-model.js';
import type { Workers } from '../recogniser/task.js';
import { untilCancelled } from './cancelling.js';
import { openHost, settingsOf } from './host.js';
import type { FromWorker, WorkerPort } from './messages.js';
import { openRemoteHost } from './remote-host.js';
import { workerPool, type StartHost } from './worker-pool.js';

/** What differs between Node and a browser. */
export interface Environment {
  readonly builtIn: BuiltInModels;
  defaultThreads(): number;
  startWorker(): WorkerPort;
  /** What to do if that worker cannot start. */
  readonly advice: string;
}

const MOST_THREADS = 1024;
const DEFAULT_MAX_WAITING = 1000;

function portOf(worker: WebWorker): WorkerPort {
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    listen: (receive) =>
      worker.addEventListener('message', (event) => receive((event as MessageEvent<FromWorker>).data)),
    onFailure: (listener) =>
      worker.addEventListener('error', (event) =>
        listener((event as ErrorEvent).message ?? 'its script did not load'),
      ),
    stop: () => worker.terminate(),
  };
}

export const BROWSER: Environment = {
  builtIn: BROWSER_MODELS,
  // Only a page has a thread to keep free. Its second worker lets a short call pass a long one.
  defaultThreads: () => (typeof document === 'undefined' ? 0 : 2),
  // Bundlers look for this very form.
  startWorker: () => portOf(new Worker(new URL('./sonorant-worker.js', import.meta.url), { type: 'module' })),
  advice: 'Bundle sonorant/worker as sonorant-worker.js beside your script, or pass `worker`.',
};

function tryStarting(start: () => WorkerPort): WorkerPort {
  try {
    return start();
  } catch (cause) {
    return {
      post() {},
      listen() {},
      stop() {},
      onFailure: (listener) => queueMicrotask(() => listener(cause)),
    };
  }
}

export async function startWorkers(
  environment: Environment,
  source: ModelSource,
  options: OpenRecogniserOptions,
): Promise<{ model: Recogniser; workers: Workers }> {
  const { worker, runtime, signal, onEvent } = options;
  const usual = Math.max(environment.defaultThreads(), worker ? 1 : 0);
  const asked = checkInteger('threads', options.threads ?? usual, 0, MOST_THREADS);
  const maxWaiting = checkInteger('maxWaiting', options.maxWaiting ?? DEFAULT_MAX_WAITING, 0);
  const threads = runtime && !worker ? 0 : asked;
  if (threads < asked)
    printOnce(
      'A `runtime` cannot be sent to a worker, so the recogniser works on the calling thread. In a page, give it to `serveRecogniser` in a `worker`. `threads: 0` hides this message.',
    );

  let model: Recogniser | undefined;
  const start: StartHost = async (onDeath) => {
    if (threads === 0) return openHost(environment.builtIn, source, options);
    const port = tryStarting(worker ? () => portOf(worker()) : () => environment.startWorker());
    const settings = { ...settingsOf(options), onDeath };
    // Later workers get the model that the first one found, whatever has become of its file.
    return model
      ? openRemoteHost(port, model, { ...settings, detector: undefined })
      : openRemoteHost(port, source, { ...settings, signal, onEvent });
  };
  const workers = workerPool(start, { threads: Math.max(threads, 1), maxWaiting });
  try {
    ({ model } = await untilCancelled(signal, () => workers.first));
    return { model, workers };
  } catch (error) {
    void workers.close();
    if (worker || !(error instanceof SonorantError) || error.reason !== 'no-worker') throw error;
    printOnce(`${error.problem} The recogniser works on the calling thread instead. ${environment.advice}`);
    return startWorkers(environment, source, { ...options, threads: 0 });
  }
}
