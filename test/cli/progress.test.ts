import { expect, test, vi } from 'vitest';
import { progressDisplay } from '../../src/cli/progress.js';

test('only a stage that took a while leaves a line', () => {
  const lines = [];
  const clock = vi.spyOn(performance, 'now');
  const { onEvent } = progressDisplay({ write: (line) => lines.push(line) });
  for (const [milliseconds, stage, done] of [
    [0, 'Brief', 0],
    [20, 'Brief', 2],
    [20, 'Long', 0],
    [3020, 'Long', 2],
  ]) {
    clock.mockReturnValue(milliseconds);
    onEvent({ type: 'progress', stage, done, total: 2 });
  }
  clock.mockRestore();
  expect(lines).toEqual(['Long: done in 3.0 s\n']);
});

/** What is written during ten iterations of a second each. */
function trainingOutput(isTTY: boolean) {
  let output = '';
  const clock = vi.spyOn(performance, 'now');
  const { onEvent } = progressDisplay({ isTTY, columns: 100, write: (text) => (output += text) });
  for (let done = 0; done <= 10; done++) {
    clock.mockReturnValue(1000 * done);
    if (done > 0) onEvent({ type: 'iteration', stage: 'ISV', iteration: done, objective: -1.5 });
    onEvent({ type: 'progress', stage: 'ISV', done, total: 10 });
  }
  clock.mockRestore();
  return output;
}

test('iterations move a bar, and print no line of their own', () => {
  expect(trainingOutput(false).split('\n')).toEqual([
    'ISV [============------------] 50%, 5.0 s left (iteration 5, objective -1.500000)',
    'ISV: done in 10 s',
    '',
  ]);
  expect(trainingOutput(true).split('\n')).toEqual([
    expect.stringMatching(/ISV \[-+\] 0%.*ISV: done in 10 s$/s),
    '',
  ]);
});
