// What each thread of an open recogniser runs.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { installPlatform } from '../core/platform.js';
import { inlineExecutor } from '../core/work/executor.js';
import { useKernels } from '../numeric/kernels.js';
import type { Port, ToWorker } from '../speakers/workers/messages.js';
import { servePort } from '../speakers/workers/serve-recogniser.js';
import { PORTABLE_TASKS } from '../speakers/workers/tasks.js';
import { loadKernels } from './addon.js';
import './install.js';
import { NODE_MODELS } from './open-recogniser.js';

installPlatform({ defaultExecutor: () => inlineExecutor });
useKernels(() => loadKernels(workerData as string));

const parent = parentPort as MessagePort;
const port: Port<ToWorker> = {
  post: (message, transfer) => parent.postMessage(message, transfer),
  listen: (receive) => parent.on('message', receive),
};
servePort(port, NODE_MODELS, [...PORTABLE_TASKS]);
