// A user's module of tasks, as the executor tests load it.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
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
export const dieLater = task(
  'dieLater',
  (milliseconds) => new Promise(() => setTimeout(die.run, milliseconds)),
);
export const addInPlace = task('addInPlace', ({ totals, shared }) => {
  totals.forEach((_, i) => (totals[i] += shared[i]));
  return totals;
});

/** Appends a line to `log` each time it starts, and returns how many there are. */
function countStart(log) {
  appendFileSync(log, 'started\n');
  return readFileSync(log, 'utf8').split('\n').length - 1;
}

export const failAtFirst = task('failAtFirst', ({ log, failures }) => {
  const starts = countStart(log);
  if (starts <= failures) throw new RangeError(`planted ${starts}`);
  return starts;
});
export const killProcess = task('killProcess', ({ log, deaths }) => {
  const starts = countStart(log);
  if (starts <= deaths) process.kill(process.pid, 'SIGKILL');
  return starts;
});
/** Blocks its thread until the file `gate` exists. */
export const waitFor = task('waitFor', ({ log, gate }) => {
  const starts = countStart(log);
  while (!existsSync(gate)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  return starts;
});
