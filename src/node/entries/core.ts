import '../install.js';

export * from '../../checked/core.js';
export { queueExecutor, type QueueOptions } from '../queue/queue-executor.js';
export { threadExecutor } from '../threads/thread-executor.js';
