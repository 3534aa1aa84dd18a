// Copies each speaker to a worker once, however many calls name it, and frees the copy when the original is collected.
import type { Notice } from './messages.js';

/** Objects in one message, and the time after which the calling thread gets a turn. */
const [SLICE_LENGTH, SLICE_MILLISECONDS] = [16, 5];

/** Gives a function from a list to the keys under which the worker holds its items. */
export function objectKeeper(
  notify: (notice: Notice) => void,
): (list: readonly object[]) => Promise<number[]> {
  const keys = new WeakMap<object, number>();
  const collected = new FinalizationRegistry<number>((key) => notify({ type: 'drop', key }));
  let count = 0;

  function send(slice: readonly object[]): void {
    const fresh = [...new Set(slice)].filter((item) => !keys.has(item));
    const objects = fresh.map((item) => [count++, item] as const);
    notify({ type: 'keep', objects });
    for (const [key, item] of objects) {
      keys.set(item, key);
      collected.register(item, key);
    }
  }

  return async (list) => {
    const missing = list.filter((item) => !keys.has(item));
    let started = performance.now();
    for (let at = 0; at < missing.length; at += SLICE_LENGTH) {
      if (performance.now() - started > SLICE_MILLISECONDS) {
        await new Promise((resolve) => setTimeout(resolve, 0));
        started = performance.now();
      }
      send(missing.slice(at, at + SLICE_LENGTH));
    }
    return list.map((item) => keys.get(item) as number);
  };
}
