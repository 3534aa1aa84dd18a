// Counts the requests under way and their bytes, so as to refuse one too many before its body is read.
import { counted } from '../core/text/text.js';
import { BODIES_AT_ONCE, type Limits } from './limits.js';
import { busy, refusal } from './refusals.js';

export type Kind = 'request' | 'live stream';

export interface Place {
  /** Accounts for more of the body. */
  hold(bytes: number): void;
  leave(): void;
}

export interface Admission {
  readonly counts: Readonly<Record<Kind, number>>;
  /** Aborted once `stop` is called. */
  readonly stopping: AbortSignal;
  enter(kind: Kind): Place;
  /** Refuses newcomers, and resolves when the last has left. */
  stop(): Promise<void>;
}

export function createAdmission(limits: Limits, threads: number): Admission {
  const most = { request: threads + limits.maxWaiting, 'live stream': limits.maxLive };
  const counts = { request: 0, 'live stream': 0 };
  const stopper = new AbortController();
  let heldBytes = 0;
  let onEmpty = (): void => {};

  function noticeEmpty(): void {
    if (counts.request + counts['live stream'] === 0) onEmpty();
  }

  return {
    counts,
    stopping: stopper.signal,
    enter(kind) {
      if (stopper.signal.aborted)
        throw refusal('limit', 'stopping', 'The server is stopping.', 'Try again shortly.');
      if (counts[kind] >= most[kind])
        throw busy(`The server is at its limit of ${counted(most[kind], kind)}.`);
      counts[kind]++;
      let own = 0;
      let hasLeft = false;
      return {
        hold(bytes) {
          // A chunk can come after its request was answered, and nothing would give those bytes back.
          if (hasLeft) return;
          if (heldBytes + bytes > BODIES_AT_ONCE * limits.maxMegabytes * 1e6)
            throw busy('The requests under way hold as much audio as the server may.');
          own += bytes;
          heldBytes += bytes;
        },
        leave() {
          hasLeft = true;
          counts[kind]--;
          heldBytes -= own;
          noticeEmpty();
        },
      };
    },
    stop() {
      stopper.abort();
      return new Promise((resolve) => {
        onEmpty = resolve;
        noticeEmpty();
      });
    },
  };
}
