// The recogniser's side of one worker.
import { errorFromPlain, messageOf, SonorantError } from '../../core/errors.js';
import { throwIfCancelled } from '../../core/work/executor.js';
import { packForThread } from '../../core/work/transfer.js';
import type { Recogniser } from '../recogniser-model.js';
import type { ModelSource } from '../recogniser/resolve-model.js';
import type { CallOptions } from '../recogniser/task.js';
import { settingsOf, type Call, type Host, type WorkerSettings } from './host.js';
import { objectKeeper } from './kept-objects.js';
import type { Question, ToWorker, WorkerPort } from './messages.js';

export interface Opening extends WorkerSettings, CallOptions {
  /** Called if the worker dies, before its calls fail. */
  readonly onDeath: () => void;
}

interface Asked extends CallOptions {
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

const isObjectList = (value: unknown): value is object[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'object' && item !== null);

function workerFailure(cause: unknown, hasStarted: boolean): SonorantError {
  return new SonorantError('executor', {
    problem: `A worker ${hasStarted ? 'stopped' : 'could not start'}: ${messageOf(cause).replace(/\.$/, '')}.`,
    remedy: hasStarted
      ? 'Try again, since another takes its place. If memory ran out, lower `threads`.'
      : 'Check that its script is there, or pass `threads: 0` to work on the calling thread.',
    reason: hasStarted ? 'worker-stopped' : 'no-worker',
    cause,
  });
}

/** The worker reads or downloads the model, if it is not given loaded. */
export async function openRemoteHost(port: WorkerPort, source: ModelSource, opening: Opening): Promise<Host> {
  const asked = new Map<number, Asked>();
  let count = 0;
  let failure: SonorantError | undefined;
  let hasStarted = false;

  function post(message: ToWorker): void {
    if (failure) return;
    const { value, transferList } = packForThread(message);
    port.post(value, transferList);
  }

  function ask(question: Question, options: CallOptions = {}): Promise<unknown> {
    const id = count++;
    const cancel = (): void => post({ type: 'cancel', id });
    return new Promise((resolve, reject) => {
      if (failure) throw failure;
      throwIfCancelled(options.signal);
      post({ ...question, id });
      asked.set(id, { ...options, resolve, reject });
      port.hold?.(true);
      options.signal?.addEventListener('abort', cancel);
    }).finally(() => {
      options.signal?.removeEventListener('abort', cancel);
      asked.delete(id);
      port.hold?.(asked.size > 0);
    });
  }

  const listening = new Promise<void>((resolve, reject) => {
    port.onFailure((cause) => {
      if (failure) return;
      failure = workerFailure(cause, hasStarted);
      void port.stop();
      opening.onDeath();
      for (const one of [{ reject }, ...asked.values()]) one.reject(failure);
    });
    port.listen((message) => {
      if (message.type === 'listening') return resolve();
      const one = asked.get(message.id);
      if (message.type === 'answer')
        return message.error ? one?.reject(errorFromPlain(message.error)) : one?.resolve(message.output);
      if (!one?.signal?.aborted) one?.onEvent?.(message.event);
    });
  });

  const keep = objectKeeper(post);

  async function call({ task, input, session, signal, onEvent }: Call): Promise<unknown> {
    const fields = input as Record<string, unknown>;
    const kept = task.kept.filter((field) => isObjectList(fields[field]));
    // The caller's lists may change meanwhile, and a worker drops an object that nothing here holds.
    const lists = kept.map((field) => [...(fields[field] as object[])]);
    let sent = input;
    for (const [i, field] of kept.entries()) sent = { ...(sent as object), [field]: await keep(lists[i]) };
    const question = { type: 'run', task: task.name, input: sent, kept, session } as const;
    return ask(question, { signal, onEvent }).finally(() => lists);
  }

  try {
    await listening;
    hasStarted = true;
    const { signal, onEvent, detector } = opening;
    const wantsModel = (source as Recogniser | undefined)?.kind !== 'recogniser' || detector !== undefined;
    const found = await ask(
      { type: 'open', source, settings: settingsOf(opening), wantsModel },
      { signal, onEvent },
    );
    return {
      model: (found ?? source) as Recogniser,
      call,
      endSession: (session) => post({ type: 'end', session }),
      async close() {
        await ask({ type: 'close' }).catch(() => {});
        await port.stop();
      },
    };
  } catch (error) {
    await port.stop();
    throw error;
  }
}
