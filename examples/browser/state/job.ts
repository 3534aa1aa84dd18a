// A piece of the page that does one thing at a time. Starting again clears its answer and abandons the earlier run.
import { batch, effect, signal, type ReadonlySignal } from '@preact/signals';
import { plainError } from '../wording.js';

export interface Note {
  readonly kind: 'done' | 'warning' | 'error';
  readonly text: string;
}

export interface Progress {
  readonly label: string;
  /** From 0 to 1, where it is known. */
  readonly share?: number;
}

/** What a run tells the page. Once it is abandoned, none of it shows. */
export interface Run {
  readonly signal: AbortSignal;
  report(label: string, share?: number): void;
  note(kind: Note['kind'], ...texts: readonly string[]): void;
}

export interface Job<Result> {
  readonly progress: ReadonlySignal<Progress | undefined>;
  readonly notes: ReadonlySignal<readonly Note[]>;
  readonly result: ReadonlySignal<Result | undefined>;
  start(label: string, work: (run: Run) => Promise<Result | undefined>): Promise<void>;
  /** Abandons the run, if there is one, and leaves only these notes. */
  reset(...notes: Note[]): void;
}

export function createJob<Result = void>(): Job<Result> {
  const progress = signal<Progress>();
  const notes = signal<readonly Note[]>([]);
  const result = signal<Result>();
  let latest: AbortController | undefined;

  function reset(...left: Note[]): void {
    latest?.abort();
    batch(() => {
      progress.value = result.value = undefined;
      notes.value = left;
    });
  }

  async function start(label: string, work: (run: Run) => Promise<Result | undefined>): Promise<void> {
    reset();
    const { signal } = (latest = new AbortController());
    const run: Run = {
      signal,
      report(label, share) {
        if (!signal.aborted) progress.value = { label, share };
      },
      note(kind, ...texts) {
        const fresh = [...new Set(texts)].filter((text) => !notes.peek().some((note) => note.text === text));
        if (!signal.aborted) notes.value = [...notes.peek(), ...fresh.map((text) => ({ kind, text }))];
      },
    };
    run.report(label);
    const answer = await work(run).catch((error) => void run.note('error', plainError(error)));
    if (signal.aborted) return;
    batch(() => {
      progress.value = undefined;
      result.value = answer;
    });
  }

  return { progress, notes, result, start, reset };
}

/** Waits until a signal has a value. */
export function until<Value>(source: ReadonlySignal<Value | undefined>, signal: AbortSignal): Promise<Value> {
  let stop: (() => void) | undefined;
  return new Promise<Value>((resolve, reject) => {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => reject(signal.reason));
    stop = effect(() => void (source.value !== undefined && resolve(source.value)));
  }).finally(() => stop?.());
}
