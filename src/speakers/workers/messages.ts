// What passes between a recogniser and one of its workers.
import type { PlainError } from '../../core/errors.js';
import type { WorkEvent } from '../../core/work/work.js';
import type { ModelSource } from '../recogniser/resolve-model.js';
import type { WorkerSettings } from './host.js';

/** Each gets one answer, after any events. */
export type Question =
  | {
      readonly type: 'open';
      readonly source: ModelSource;
      readonly settings: WorkerSettings;
      readonly wantsModel: boolean;
    }
  | {
      readonly type: 'run';
      readonly task: string;
      readonly input: unknown;
      /** Fields of the input in which a number stands for each kept object. */
      readonly kept: readonly string[];
      readonly session?: number;
    }
  | { readonly type: 'close' };

export type Notice =
  | { readonly type: 'cancel'; readonly id: number }
  | { readonly type: 'keep'; readonly objects: readonly (readonly [number, unknown])[] }
  | { readonly type: 'drop'; readonly key: number }
  | { readonly type: 'end'; readonly session: number };

export type ToWorker = (Question & { readonly id: number }) | Notice;

export type FromWorker =
  /** A script may await before it listens, and would miss what was sent until then. */
  | { readonly type: 'listening' }
  | { readonly type: 'event'; readonly id: number; readonly event: WorkEvent }
  | { readonly type: 'answer'; readonly id: number; readonly output?: unknown; readonly error?: PlainError };

/** One end of the line, in Node or a browser. */
export interface Port<Received> {
  post(message: unknown, transfer: ArrayBuffer[]): void;
  listen(receive: (message: Received) => void): void;
}

/** The recogniser's end. */
export interface WorkerPort extends Port<FromWorker> {
  onFailure(listener: (cause: unknown) => void): void;
  /** Whether the worker keeps the process alive. */
  hold?(isHeld: boolean): void;
  stop(): unknown;
}
