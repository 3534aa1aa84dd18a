import { expect, it } from 'vitest';
import { defineTask, inlineExecutor } from '../../src/core/work/executor.js';
import { runEvenly } from '../../src/core/work/run-evenly.js';

it.each([
  [1, [1, 9, 2, 5, 8, 3]],
  [2, [1, 9, 8, 5, 3, 2]],
  [8, [9, 8, 5, 3, 2, 1]],
])(
  'with %i tasks at once, the last start longest first, and all end in order',
  async (concurrency, order) => {
    const [started, outputs] = [[], []];
    const task = defineTask('', '', (cost) => (started.push(cost), -cost));
    const executor = { ...inlineExecutor, concurrency, run: async ({ run }, input) => run(input) };
    const jobs = { inputOf: (cost) => cost, costOf: (cost) => cost };
    for await (const output of runEvenly(task, [1, 9, 2, 5, 8, 3], jobs, { executor })) outputs.push(output);
    expect(started).toEqual(order);
    expect(outputs).toEqual([-1, -9, -2, -5, -8, -3]);
  },
);
