// Workers that start as they are needed, behind one bounded queue.
import { SonorantError } from '../../core/errors.js';
import { counted } from '../../core/text/text.js';
import type { Session, Workers } from '../recogniser/task.js';
import { untilCancelled } from './cancelling.js';
import type { Call, Host } from './host.js';

export interface PoolLimits {
  readonly threads: number;
  readonly maxWaiting: number;
}

/** Starts a worker, and calls `onDeath` if it ever stops. */
export type StartHost = (onDeath: () => void) => Promise<Host>;

interface Slot {
  readonly started: Promise<Host>;
  host?: Host;
  /** Whether it runs a call from the queue. */
  isBusy: boolean;
  sessions: number;
}

interface Waiting {
  readonly call: Call;
  settle(outcome: Promise<unknown>): void;
}

const closedError = (): SonorantError =>
  new SonorantError('bad-option', { problem: 'The recogniser is closed.', remedy: 'Open it again.' });

const busyError = (waiting: number): SonorantError =>
  new SonorantError('limit', {
    problem: `Every worker is busy, and the queue is full at ${counted(waiting, 'call')}.`,
    remedy: 'Try again shortly, or raise `maxWaiting`.',
    reason: 'busy',
  });

async function callOn(host: Host, call: Call): Promise<unknown> {
  const { input } = call;
  return host.call({
    ...call,
    input: typeof input === 'function' ? await (input as () => unknown)() : input,
  });
}

/** The first worker starts at once, and `first` is its host. */
export function workerPool(
  start: StartHost,
  { threads, maxWaiting }: PoolLimits,
): Workers & { readonly first: Promise<Host> } {
  const slots = new Set<Slot>();
  const queue = new Set<Waiting>();
  const underWay = new Set<Promise<unknown>>();
  let sessionCount = 0;
  let closing: Promise<void> | undefined;

  const leastPinned = (): Slot[] =>
    [...slots].sort((a, b) => a.sessions - b.sessions || Number(a.isBusy) - Number(b.isBusy));

  function track<Result>(work: Promise<Result>): Promise<Result> {
    const settled: Promise<unknown> = Promise.allSettled([work]).then(() => underWay.delete(settled));
    underWay.add(settled);
    return work;
  }

  function takeNext(): Waiting | undefined {
    const [next] = queue;
    queue.delete(next);
    return next;
  }

  function addSlot(): Slot {
    const slot: Slot = { started: start(() => slots.delete(slot)), isBusy: false, sessions: 0 };
    slots.add(slot);
    const ready = slot.started.then(
      (host) => (slot.host = host),
      () => {
        slots.delete(slot);
        // One call fails for each worker that cannot start, so that starting is not tried for ever.
        takeNext()?.settle(slot.started);
      },
    );
    void track(ready.then(dispatch));
    return slot;
  }

  function dispatch(): void {
    for (const slot of leastPinned()) {
      const next = slot.host && !slot.isBusy ? takeNext() : undefined;
      if (!slot.host || !next) continue;
      slot.isBusy = true;
      next.settle(callOn(slot.host, next.call).finally(() => ((slot.isBusy = false), dispatch())));
    }
    const starting = (): number => [...slots].filter(({ host }) => !host).length;
    while (slots.size < threads && starting() < queue.size) addSlot();
  }

  function enqueue(call: Call): Promise<unknown> {
    if (closing) throw closedError();
    const free = threads - [...slots].filter(({ isBusy }) => isBusy).length;
    if (queue.size >= maxWaiting + free) throw busyError(maxWaiting);
    return new Promise((settle) => {
      const waiting = { call, settle };
      queue.add(waiting);
      call.signal?.addEventListener('abort', () => queue.delete(waiting) && settle(undefined));
      dispatch();
    });
  }

  function pin(): Session {
    if (closing) throw closedError();
    const [best] = leastPinned();
    const slot = slots.size < threads && (!best || best.sessions > 0 || best.isBusy) ? addSlot() : best;
    const session = sessionCount++;
    let latest: Promise<unknown> = Promise.resolve();
    let isOpen = true;
    slot.sessions++;

    function inTurn(step: (host: Host) => unknown): Promise<unknown> {
      const result = track(latest.then(async () => step(await slot.started)));
      latest = result.catch(() => {});
      return result;
    }

    return {
      run: (task, input, options = {}) =>
        untilCancelled(options.signal, (signal) => {
          if (closing || !isOpen) throw closedError();
          return inTurn((host) => callOn(host, { task, input, session, signal, onEvent: options.onEvent }));
        }) as Promise<never>,
      close() {
        if (!isOpen) return;
        isOpen = false;
        slot.sessions--;
        if (!closing) void inTurn((host) => host.endSession(session));
      },
    };
  }

  async function close(): Promise<void> {
    while (underWay.size > 0) await Promise.all(underWay);
    await Promise.all([...slots].map(async ({ host }) => host?.close()));
  }

  return {
    first: addSlot().started,
    run: (task, input, options = {}) =>
      untilCancelled(options.signal, (signal) =>
        track(enqueue({ task, input, signal, onEvent: options.onEvent })),
      ) as Promise<never>,
    pin,
    close: () => (closing ??= close()),
  };
}
