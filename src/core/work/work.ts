import { throwIfCancelled, type Executor, type Task } from './executor.js';
import { platform } from '../platform.js';

/** What a long job tells its caller while it runs. */
export type WorkEvent =
  | { readonly type: 'progress'; readonly stage: string; readonly done: number; readonly total: number }
  | {
      readonly type: 'iteration';
      readonly stage: string;
      readonly iteration: number;
      readonly objective: number;
    }
  /** A decision taken for the caller, such as a size chosen or a stage reused. */
  | { readonly type: 'note'; readonly message: string }
  /** Something was skipped, dropped, floored or truncated, or a result is doubtful. Programs may rely on `code`. */
  | { readonly type: 'warning'; readonly message: string; readonly code?: string };

/** `gpu` is CUDA where that is installed, and otherwise WebGPU. */
export type Device = 'cpu' | 'gpu' | 'cuda' | 'webgpu';

export interface DeviceOption {
  /**
   * Where networks and a GMM's posteriors are computed: `cpu` by default. All other work stays on the CPU. Devices
   * agree to within rounding, and one that is absent is an error.
   */
  readonly device?: Device;
}

/** Options of every long job. None but `device` changes a bit of a result. */
export interface WorkOptions extends DeviceOption {
  /** By default a thread for each core in Node, and the calling thread in a browser. */
  readonly executor?: Executor;
  /** Cancels the job. */
  readonly signal?: AbortSignal;
  /** Is given progress, notes and warnings. */
  readonly onEvent?: (event: WorkEvent) => void;
}

export function executorOf(work: WorkOptions): Executor {
  return work.executor ?? platform().defaultExecutor();
}

/** The work options alone, out of a larger set of options. */
export function workOf({ executor, signal, onEvent, device }: WorkOptions): WorkOptions {
  return { executor, signal, onEvent, ...(device !== undefined && { device }) };
}

export function warn(work: WorkOptions, message: string, code?: string): void {
  work.onEvent?.({ type: 'warning', message, ...(code === undefined ? {} : { code }) });
}

export function note(work: WorkOptions, message: string): void {
  work.onEvent?.({ type: 'note', message });
}

export function reportProgress(work: WorkOptions, stage: string, done: number, total: number): void {
  work.onEvent?.({ type: 'progress', stage, done, total });
}

/**
 * Runs a task on each input and yields the outputs in the inputs' order. Inputs are read only when a task can
 * start, so memory is proportional to the executor's concurrency. Leaving early waits for the running tasks.
 */
export async function* runInOrder<Input, Output>(
  task: Task<Input, Output>,
  inputs: Iterable<Input>,
  work: WorkOptions,
): AsyncGenerator<Output> {
  const executor = executorOf(work);
  const underWay: Promise<Output>[] = [];
  try {
    for (const input of inputs) {
      throwIfCancelled(work.signal);
      const output = executor.run(task, input, work.signal);
      output.catch(() => {}); // The error is thrown later, when this output is awaited in order.
      underWay.push(output);
      if (underWay.length >= executor.concurrency) yield await (underWay.shift() as Promise<Output>);
    }
    while (underWay.length > 0) yield await (underWay.shift() as Promise<Output>);
  } finally {
    await Promise.allSettled(underWay);
  }
}
