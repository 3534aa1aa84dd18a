// One open model and its sessions, on whichever thread does the work.
import { throwIfCancelled } from '../../core/work/executor.js';
import { resolveDevice } from '../../numeric/onnx/device.js';
import type { Encoder } from '../encoders/encoder.js';
import type { Recogniser } from '../recogniser-model.js';
import { openEncoder } from '../recogniser/listener.js';
import type { OpenRecogniserOptions } from '../recogniser/options.js';
import { withDetector } from '../recogniser/resolve-detector.js';
import { resolveModel, type BuiltInModels, type ModelSource } from '../recogniser/resolve-model.js';
import type { AnyTask, CallOptions } from '../recogniser/task.js';

/** The options that are plain data, and so reach a worker. */
export type WorkerSettings = Pick<OpenRecogniserOptions, 'detector' | 'device' | 'endpoint' | 'token'>;

export const settingsOf = ({ detector, device, endpoint, token }: WorkerSettings): WorkerSettings => ({
  detector,
  device,
  endpoint,
  token,
});

export interface Call extends CallOptions {
  readonly task: AnyTask;
  readonly input: unknown;
  readonly session?: number;
}

/** A host on another thread looks the same from outside. */
export interface Host {
  readonly model: Recogniser;
  /** Settles when the task has stopped, which may be well after its signal. */
  call(call: Call): Promise<unknown>;
  endSession(session: number): void;
  close(): Promise<void>;
}

type State = Map<string, unknown>;

async function closeValues(state: State = new Map()): Promise<void> {
  const values = [...state.values()] as ({ close?: () => unknown } | undefined)[];
  await Promise.allSettled(values.map(async (value) => await value?.close?.()));
}

export async function openHost(
  builtIn: BuiltInModels,
  source: ModelSource,
  options: WorkerSettings & CallOptions & Pick<OpenRecogniserOptions, 'runtime'>,
): Promise<Host> {
  const { runtime } = options;
  const gpu = await resolveDevice(options);
  const model = await withDetector(await resolveModel(source, builtIn, options), builtIn, options);
  const states = new Map<number | undefined, State>();
  let opened: Promise<Encoder> | undefined;
  let ended: Promise<unknown> = Promise.resolve();
  const encoder = (): Promise<Encoder> => (opened ??= openEncoder(model, { runtime, device: gpu }));

  function endSession(session?: number): void {
    const state = states.get(session);
    states.delete(session);
    ended = ended.then(() => closeValues(state));
  }

  return {
    model,
    async call({ task, input, session, signal = new AbortController().signal, onEvent = () => {} }) {
      throwIfCancelled(signal);
      const state = states.get(session) ?? new Map<string, unknown>();
      states.set(session, state);
      return await task.run(
        { model, encoder, runtime, gpu, builtIn, signal, onEvent, state },
        input as never,
      );
    },
    endSession,
    async close() {
      for (const session of states.keys()) endSession(session);
      await ended;
      await (await opened?.catch(() => undefined))?.close();
    },
  };
}
