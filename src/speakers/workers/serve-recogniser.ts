// The worker's side: answers one recogniser's messages.
import { errorToPlain, SonorantError } from '../../core/errors.js';
import { packForThread } from '../../core/work/transfer.js';
import type { OnnxRuntime } from '../../numeric/onnx/runtime.js';
import { BROWSER_MODELS, type BuiltInModels } from '../recogniser/resolve-model.js';
import type { AnyTask, CallOptions } from '../recogniser/task.js';
import { openHost, type Host } from './host.js';
import type { FromWorker, Port, Question, ToWorker } from './messages.js';
import { PORTABLE_TASKS } from './tasks.js';

export interface ServeRecogniserOptions {
  /** For neural models: what `import * as runtime from 'onnxruntime-web/wasm'` gives. */
  readonly runtime?: OnnxRuntime;
}

export function servePort(
  port: Port<ToWorker>,
  builtIn: BuiltInModels,
  tasks: readonly AnyTask[],
  { runtime }: ServeRecogniserOptions = {},
): void {
  const objects = new Map<number, unknown>();
  const running = new Map<number, AbortController>();
  let host: Host;

  function post(message: FromWorker): void {
    const { value, transferList } = packForThread(message);
    port.post(value, transferList);
  }

  async function outputOf(question: Question, options: CallOptions): Promise<unknown> {
    if (question.type === 'close') return host.close();
    if (question.type === 'open') {
      host = await openHost(builtIn, question.source, { ...question.settings, ...options, runtime });
      return question.wantsModel ? host.model : undefined;
    }
    const { input, kept, session } = question;
    const task = tasks.find(({ name }) => name === question.task);
    if (!task)
      throw new SonorantError('executor', {
        problem: `The worker has no task "${question.task}".`,
        remedy: 'Build its script again, with this version of Sonorant.',
      });
    const fields = input as Record<string, unknown[]>;
    for (const field of kept) fields[field] = fields[field].map((key) => objects.get(key as number));
    return host.call({ task, input, session, ...options });
  }

  async function answer(id: number, question: Question): Promise<void> {
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const output = await outputOf(question, {
        signal: controller.signal,
        onEvent: (event) => post({ type: 'event', id, event }),
      });
      post({ type: 'answer', id, output });
    } catch (error) {
      post({ type: 'answer', id, error: errorToPlain(error) });
    }
    running.delete(id);
  }

  port.listen((message) => {
    if (message.type === 'cancel') running.get(message.id)?.abort();
    else if (message.type === 'keep') for (const [key, value] of message.objects) objects.set(key, value);
    else if (message.type === 'drop') objects.delete(message.key);
    else if (message.type === 'end') host.endSession(message.session);
    else void answer(message.id, message);
  });
  post({ type: 'listening' });
}

/**
 * Makes the Web Worker that calls it serve a page's recogniser, which starts it through the `worker` option of
 * `openRecogniser`.
 */
export function serveRecogniser(options: ServeRecogniserOptions = {}): void {
  if (!('WorkerGlobalScope' in globalThis))
    throw new SonorantError('unsupported', {
      problem: 'This is not a Web Worker.',
      remedy:
        "Call `serveRecogniser` in a worker's script. In Node, `openRecogniser` starts its own threads.",
    });
  const port: Port<ToWorker> = {
    post: (message, transfer) => postMessage(message, { transfer }),
    listen: (receive) => addEventListener('message', ({ data }) => receive(data as ToWorker)),
  };
  servePort(port, BROWSER_MODELS, PORTABLE_TASKS, options);
}
