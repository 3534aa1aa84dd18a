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
