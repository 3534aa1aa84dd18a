// Chunks in and events out, in order, with a bound on what may wait.
import { SonorantError } from '../../core/errors.js';
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import { createDecider } from './decider.js';
import { BLOCKS_A_SECOND } from './live-input.js';
import type { LiveEvent, LiveOptions, LiveScorer, LiveStream } from './live-types.js';
import { createObserver } from './observer.js';

const MOST_WAITING_SECONDS = 30;

export function createLiveStream<Evidence>(scorer: LiveScorer<Evidence>, options: LiveOptions): LiveStream {
  if (options?.sampleRate === undefined)
    throw new SonorantError('bad-option', {
      problem: 'Nothing gives the rate of the chunks.',
      remedy: 'Give `sampleRate`.',
    });
  const observer = createObserver(scorer, options);
  const decide = createDecider(scorer, options);
  const { input } = observer;
  /** Once a chunk fails, so does every later one: the audio after it would no longer follow on. */
  let queue: Promise<unknown> = Promise.resolve();
  let waitingBytes = 0;
  let isFinished = false;

  async function score(blocks: Iterable<Float32Array>, last?: boolean): Promise<LiveEvent[]> {
    const events: LiveEvent[] = [];
    let count = 0;
    throwIfCancelled(options.signal);
    for (const block of blocks) {
      for (const observation of await observer.observe(block, last))
        events.push(...(await decide(observation)));
      if (++count % BLOCKS_A_SECOND === 0) await yieldToEvents();
      throwIfCancelled(options.signal);
    }
    return events;
  }

  function checkUnfinished(): void {
    if (!isFinished) return;
    throw new SonorantError('bad-option', {
      problem: 'The stream has finished.',
      remedy: 'Start another for more audio.',
    });
  }

  function checkRoom(byteCount: number): void {
    if (waitingBytes === 0 || input.secondsOf(waitingBytes + byteCount) <= MOST_WAITING_SECONDS) return;
    throw new SonorantError('limit', {
      problem: `More than ${MOST_WAITING_SECONDS} s of audio would be waiting to be scored, so this chunk was not taken.`,
      remedy: 'Await each push before the next.',
      reason: 'busy',
    });
  }

  return {
    async push(chunk) {
      checkUnfinished();
      const given = input.bytesOf(chunk);
      checkRoom(given.length);
      const bytes = given.slice();
      waitingBytes += bytes.length;
      const scored = queue
        .then(() => score(input.blocks(bytes)))
        .finally(() => (waitingBytes -= bytes.length));
      queue = scored;
      return scored;
    },
    async finish() {
      checkUnfinished();
      isFinished = true;
      return queue.then(() => score([input.rest()], true));
    },
    get waitingSeconds() {
      return input.secondsOf(waitingBytes);
    },
  };
}
