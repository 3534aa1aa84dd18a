// Refuses a job that cannot fit before it starts. Estimates are low, and are compared with the whole limit,
// so a refused job certainly would not fit, whatever else is running.
import { SonorantError } from '../errors.js';
import { platform } from '../platform.js';
import { counted, formatBytes } from '../text/text.js';
import { executorOf, type WorkOptions } from './work.js';

/** What a job needs, in bytes. */
export interface Needs {
  /** Held once. */
  readonly memory?: number;
  /** Held by each running task. */
  readonly taskMemory?: number;
  readonly disk?: { readonly path: string; readonly bytes: number };
  /** What makes the job smaller, as the start of a sentence: "Lower `components`". */
  readonly smaller: string;
}

/** A thread that has loaded Sonorant and done nothing. */
const IDLE_THREAD_BYTES = 30e6;

function checkMemory(job: string, { memory = 0, taskMemory = 0, smaller }: Needs, work: WorkOptions): void {
  const limit = platform().memoryLimit?.() ?? Infinity;
  const executor = executorOf(work);
  const threads = executor.localThreads ?? executor.concurrency;
  const aThread = taskMemory + IDLE_THREAD_BYTES;
  const needed = memory + threads * aThread;
  if (needed <= limit) return;
  const fitting = Math.floor((limit - memory) / aThread);
  const where = threads > 1 ? ` on ${counted(threads, 'thread')}` : '';
  throw new SonorantError('limit', {
    where: job,
    problem: `This needs at least ${formatBytes(needed)} of memory${where}, and the limit here is ${formatBytes(limit)}.`,
    remedy:
      fitting >= 1 ? `Lower \`threads\` to ${fitting}.` : `${smaller}, or use a machine with more memory.`,
  });
}

/** Throws a `limit` error, naming the setting to lower, if the job cannot fit in memory or on disk. */
export function checkCapacity(job: string, needs: Needs, work: WorkOptions): void {
  checkMemory(job, needs, work);
  if (!needs.disk) return;
  const { path, bytes } = needs.disk;
  const free = platform().freeDisk?.(path) ?? Infinity;
  if (bytes <= free) return;
  throw new SonorantError('limit', {
    where: job,
    problem: `This needs about ${formatBytes(bytes)} of disk at ${path}, where ${formatBytes(free)} is free.`,
    remedy: `${needs.smaller}, or free some space. Finished work is kept.`,
  });
}
