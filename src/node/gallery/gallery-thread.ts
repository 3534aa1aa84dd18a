// Calls to a gallery's store, one at a time: in a thread of its own, or on the calling one.
import { SonorantError } from '../../core/errors.js';
import { addressOf } from '../../core/work/address.js';
import { defineTask, throwIfCancelled } from '../../core/work/executor.js';
import { kernelVariant } from '../../numeric/kernels.js';
import type { Speaker } from '../../speakers/gallery/speaker.js';
import type { Recogniser } from '../../speakers/recogniser-model.js';
import { threadPool } from '../threads/thread-pool.js';
import { galleryStore, type GalleryStore } from './gallery-store.js';

type Method = keyof GalleryStore;

interface Request {
  readonly method: Method;
  readonly args: readonly unknown[];
  /** Sent to a thread that has no store yet. */
  readonly opening?: { readonly path: string; readonly model: Recogniser };
  /** A search's `others`, sent only when they change, so that the thread need not prepare them again. */
  readonly others?: readonly Speaker[];
}

export interface StoreCalls {
  /** An aborted call is refused when its turn comes. One that has begun is finished. */
  call<Name extends Method>(
    method: Name,
    args: Parameters<GalleryStore[Name]>,
    signal?: AbortSignal,
  ): Promise<ReturnType<GalleryStore[Name]>>;
  close(): Promise<void>;
}

const invoke = (store: GalleryStore, { method, args }: Request): unknown =>
  (store[method] as (...args: unknown[]) => unknown)(...args);

let threadStore: GalleryStore;
let threadOthers: readonly Speaker[] = [];

export const galleryTask = defineTask(import.meta.url, 'galleryTask', (request: Request) => {
  if (request.opening) threadStore = galleryStore(request.opening.path, request.opening.model, true);
  if (request.method !== 'search') return invoke(threadStore, request);
  const [heard, options] = request.args as Parameters<GalleryStore['search']>;
  return threadStore.search(heard, { ...options, others: (threadOthers = request.others ?? threadOthers) });
});

/** Scoring needs no networks, which are most of a neural model. */
const forScoring = (model: Recogniser): Recogniser => ({
  ...model,
  segmenter: undefined,
  streams: model.streams.map((branch) =>
    branch.encoder === 'network'
      ? { ...branch, network: { ...branch.network, bytes: new Uint8Array() } }
      : branch,
  ),
});

function inTurns(run: (request: Request) => unknown, close: () => Promise<void>): StoreCalls {
  let latest: Promise<unknown> = Promise.resolve();
  return {
    call(method, args, signal) {
      const result = latest.then(() => {
        throwIfCancelled(signal);
        return run({ method, args });
      });
      latest = result.catch(() => {});
      return result as Promise<never>;
    },
    close,
  };
}

export function inlineCalls(path: string, model: Recogniser): StoreCalls {
  const store = galleryStore(path, model);
  return inTurns(
    (request) => invoke(store, request),
    () => Promise.resolve(),
  );
}

export function threadCalls(path: string, model: Recogniser): StoreCalls {
  const pool = threadPool(1);
  let isOpen = false;
  let sent: readonly Speaker[] = [];

  function withOthersOnce(request: Request): Request {
    if (request.method !== 'search') return request;
    const [heard, { others = [], ...options }] = request.args as Parameters<GalleryStore['search']>;
    const isSame = others.length === sent.length && others.every((one, i) => one === sent[i]);
    sent = [...others];
    return { ...request, args: [heard, options], others: isSame ? undefined : others };
  }

  async function run(request: Request): Promise<unknown> {
    const input = {
      ...withOthersOnce(request),
      opening: isOpen ? undefined : { path, model: forScoring(model) },
    };
    isOpen = true;
    try {
      return await pool.run({ task: addressOf(galleryTask), input, variant: kernelVariant() });
    } catch (error) {
      // The thread that replaces a dead one knows nothing.
      if (error instanceof SonorantError && error.code === 'executor') [isOpen, sent] = [false, []];
      throw error;
    }
  }
  return inTurns(run, () => pool.close());
}
