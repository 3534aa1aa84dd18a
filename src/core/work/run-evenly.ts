import type { Task } from './executor.js';
import { executorOf, runInOrder, type WorkOptions } from './work.js';

interface Jobs<Job, Input> {
  readonly inputOf: (job: Job) => Input;
  readonly costOf: (job: Job) => number;
  /** Is called in the order that they start. */
  readonly onDone?: (job: Job) => void;
}

/** `runInOrder`, but the last few jobs start with the longest, so that the threads finish together. */
export async function* runEvenly<Job, Input, Output>(
  task: Task<Input, Output>,
  jobs: readonly Job[],
  { inputOf, costOf, onDone }: Jobs<Job, Input>,
  work: WorkOptions,
): AsyncGenerator<Output> {
  const { concurrency } = executorOf(work);
  const tail = concurrency > 1 ? Math.max(jobs.length - 2 * concurrency, 0) : jobs.length;
  const costs = jobs.slice(tail).map(costOf);
  const order = [...jobs.keys()];
  order.push(...order.splice(tail).sort((a, b) => costs[b - tail] - costs[a - tail]));
  function* inputs(): Generator<Input> {
    for (const at of order) yield inputOf(jobs[at]);
  }
  const early = new Map<number, Output>();
  let [finished, next] = [0, 0];
  for await (const output of runInOrder(task, inputs(), work)) {
    onDone?.(jobs[order[finished]]);
    early.set(order[finished++], output);
    for (; early.has(next); early.delete(next++)) yield early.get(next) as Output;
  }
}
