// The contract between an open recogniser and the work that its workers do.
import { SonorantError } from '../../core/errors.js';
import type { WorkEvent, WorkOptions } from '../../core/work/work.js';
import type { Placement } from '../../numeric/onnx/runtime.js';
import type { Encoder } from '../encoders/encoder.js';
import type { Recogniser } from '../recogniser-model.js';
import type { BuiltInModels } from './resolve-model.js';

/** What a task has at hand in its worker. */
export interface TaskContext extends Placement {
  readonly model: Recogniser;
  /** Opened once in each worker. */
  encoder(): Promise<Encoder>;
  readonly builtIn: BuiltInModels;
  /** Nothing stops a task but its own checks of this. */
  readonly signal: AbortSignal;
  readonly onEvent: (event: WorkEvent) => void;
  /** The session's own, or else the worker's. A value that has `close` is closed when that ends. */
  readonly state: Map<string, unknown>;
}

/** From plain data to plain data. Workers find it by its name, which survives bundling as a module's URL does not. */
export interface RecogniserTask<Input, Output> {
  readonly name: string;
  run(context: TaskContext, input: Input): Output | Promise<Output>;
  /** Fields that list immutable objects, such as speakers. Each goes to a worker once, and keeps its identity there. */
  readonly kept: readonly string[];
}

export type AnyTask = RecogniserTask<never, unknown>;

export function defineRecogniserTask<Input, Output>(
  name: string,
  run: (context: TaskContext, input: Input) => Output | Promise<Output>,
  kept: readonly (keyof Input & string)[] = [],
): RecogniserTask<Input, Output> {
  return { name, run, kept };
}

export type CallOptions = Pick<WorkOptions, 'signal' | 'onEvent'>;

export interface Runner {
  /** The input is read, or made, when a worker takes it. It must not change until the call ends. */
  run<Input, Output>(
    task: RecogniserTask<Input, Output>,
    input: Input | (() => Promise<Input>),
    options?: CallOptions,
  ): Promise<Output>;
}

/** Calls that run in order on one worker, and share a `state`. If that worker dies, each fails as `executor`. */
export interface Session extends Runner {
  close(): void;
}

export interface Workers extends Runner {
  /** A session's calls do not wait in the queue, so its owner bounds them. */
  pin(): Session;
  /** Waits for the calls that were made already. */
  close(): Promise<void>;
}

const registered = new WeakMap<object, Workers>();

export function registerWorkers<Open extends object>(recogniser: Open, workers: Workers): Open {
  registered.set(recogniser, workers);
  return recogniser;
}

export function workersOf(recogniser: { readonly model: Recogniser }): Workers {
  const workers = registered.get(recogniser);
  if (workers) return workers;
  throw new SonorantError('bad-option', {
    problem: 'An open recogniser is needed.',
    remedy: 'Give what `await openRecogniser(model)` returns.',
  });
}
