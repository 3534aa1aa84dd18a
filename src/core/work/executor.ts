import { SonorantError } from '../errors.js';

/** Where another thread or machine finds a value: `import(module)[name]`. */
export interface Address {
  /** The module's URL: `import.meta.url`. */
  readonly module: string;
  /** The name that the module exports it under. */
  readonly name: string;
}

/** A function from plain data (objects, arrays, typed arrays, primitives) to plain data. It may run twice. */
export interface Task<Input, Output> extends Address {
  run(input: Input): Output | Promise<Output>;
}

/** Runs tasks: inline, on threads or on a queue. The choice changes the speed and never the result. */
export interface Executor {
  /** How many tasks to keep in flight at once. */
  readonly concurrency: number;
  /** How many tasks compute at once on this machine, for estimates of memory. By default `concurrency`. */
  readonly localThreads?: number;
  /** Where tasks leave this machine: the executor for those whose data costs more to move than to compute on. */
  readonly nearby?: Executor;
  /** There too: a folder that every task sees, for what one task leaves for another. `close` removes it. */
  scratch?(): string;
  run<Input, Output>(task: Task<Input, Output>, input: Input, signal?: AbortSignal): Promise<Output>;
  /**
   * An equal value whose large arrays reach every task without a copy each: shared memory on threads, files
   * on a queue. Nobody may write to them. They are released when the value is collected.
   */
  share<Value>(value: Value): Value;
  close(): Promise<void>;
}

/** A task, to be exported from `module` as `name`: `export const double = defineTask(import.meta.url, 'double', …)`. */
export function defineTask<Input, Output>(
  module: string,
  name: string,
  run: (input: Input) => Output | Promise<Output>,
): Task<Input, Output> {
  return { module, name, run };
}

const resumable = new WeakSet<AbortSignal>();

/** Says that the job under this signal keeps its progress on disk, so that cancelling it may promise to resume. */
export function markResumable(signal: AbortSignal | undefined): void {
  if (signal) resumable.add(signal);
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (!signal?.aborted) return;
  throw new SonorantError('cancelled', {
    problem: 'The job was cancelled.',
    remedy: resumable.has(signal)
      ? 'Finished work is kept: run the same command again to resume.'
      : 'Run it again when you are ready.',
    cause: signal.reason,
  });
}

const YIELD_MILLISECONDS = 100;
let lastYield = 0;

/** Lets timers and signal handlers run, which awaiting a settled promise does not. */
export async function yieldToEvents(): Promise<void> {
  if (performance.now() - lastYield < YIELD_MILLISECONDS) return;
  await new Promise((resolve) => setTimeout(resolve, 0));
  lastYield = performance.now();
}

/** Runs each task on the calling thread. */
export const inlineExecutor: Executor = {
  concurrency: 1,
  async run(task, input, signal) {
    await yieldToEvents();
    throwIfCancelled(signal);
    return task.run(input);
  },
  share: (value) => value,
  close: () => Promise.resolve(),
};
