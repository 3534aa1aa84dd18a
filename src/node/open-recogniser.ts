import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { kernelVariant } from '../numeric/kernels.js';
import { installedRuntime, RUNTIME_PACKAGES } from '../numeric/onnx/runtime.js';
import type { OpenRecogniserOptions } from '../speakers/recogniser/options.js';
import type { BuiltInModels, ModelSource } from '../speakers/recogniser/resolve-model.js';
import type { WorkerPort } from '../speakers/workers/messages.js';
import { openWith, type OpenRecogniser } from '../speakers/workers/open-recogniser.js';
import type { Environment } from '../speakers/workers/start-workers.js';
import { PACKAGE_ROOT } from './addon.js';
import { cachedHubFile } from './hub-cache.js';
import { defaultThreads } from './limits.js';
import { threadScript } from './own-modules.js';
import { BUNDLE_ADVICE } from './package-root.js';
import { loadStarterRecogniser } from './starter-model.js';

/** Without loading it, which would hold up the calling thread. */
function isInstalled(name: string): boolean {
  try {
    return Boolean(createRequire(join(PACKAGE_ROOT, 'package.json')).resolve(name));
  } catch {
    return false;
  }
}

export const NODE_MODELS: BuiltInModels = {
  starter: loadStarterRecogniser,
  async download(file, options) {
    // A missing runtime is reported before megabytes are fetched for it.
    if (!(options as OpenRecogniserOptions).runtime && !RUNTIME_PACKAGES.some(isInstalled))
      await installedRuntime();
    return cachedHubFile(file, options);
  },
};

export function startThread(script = join(PACKAGE_ROOT, threadScript('recogniser-thread'))): WorkerPort {
  // Flags such as --input-type are errors in a thread.
  const thread = new Worker(script, { execArgv: [], workerData: kernelVariant() });
  return {
    post: (message, transfer) => thread.postMessage(message, transfer),
    listen: (receive) => thread.on('message', receive),
    onFailure: (listener) =>
      thread.on('error', listener).on('exit', (status) => listener(`exit status ${status}`)),
    hold: (isHeld) => (isHeld ? thread.ref() : thread.unref()),
    stop: () => thread.terminate(),
  };
}

export const NODE: Environment = {
  builtIn: NODE_MODELS,
  defaultThreads,
  startWorker: startThread,
  advice: BUNDLE_ADVICE,
};

/**
 * Opens any model for enrolling, verifying and identifying. `neural` is downloaded once, into Hugging Face's cache.
 *
 * @example
 * ```ts
 * import { openRecogniser } from 'sonorant/speakers';
 *
 * const recogniser = await openRecogniser('starter');
 * const anna = await recogniser.enroll('anna', ['anna.wav']);
 * const { decision } = await recogniser.verify(anna, 'call.wav');
 * console.log(decision);
 * await recogniser.close();
 * ```
 */
export function openRecogniser(
  model: ModelSource = 'starter',
  options: OpenRecogniserOptions = {},
): Promise<OpenRecogniser> {
  return openWith(NODE, model, options);
}
