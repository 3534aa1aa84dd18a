// The `sonorant/node` entry: all of `sonorant`, with paths, threads and native kernels.
import './install.js';

export * from '../index.js';
export { queueExecutor, type QueueOptions } from './queue/queue-executor.js';
export { threadExecutor } from './thread-executor.js';
export { loadStarterRecogniser } from './starter-model.js';
