// A user's module of tasks, as the executor tests load it.
import { threadId } from 'node:worker_threads';

const task = (name, run) => ({ module: import.meta.url, name, run });

export const echo = task('echo', (input) => input);
export const whichThread = task('whichThread', () => threadId);
export const slowSquare = task('slowSquare', async ({ value, milliseconds }) => {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  return value * value;
});
export const fail = task('fail', () => {
  throw new TypeError('planted');
});
export const die = task('die', () => process.exit(3));
