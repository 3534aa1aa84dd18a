import { describe, expect, it } from 'vitest';
import { inlineExecutor } from '../../src/core/work/executor.js';
import { runTogether } from '../../src/core/work/run-together.js';
import { giveUpMemory, spareMemoryOf } from '../../src/core/work/shared-zeros.js';
import { note } from '../../src/core/work/work.js';

const executor = { ...inlineExecutor, concurrency: 4 };
const nextTurn = () => new Promise((resolve) => setImmediate(resolve));

describe('jobs run together', () => {
  it.each([
    [executor, [1, 3, 5]],
    [inlineExecutor, [5, 1, 3]],
  ])('give results and events in order, whichever ends first', async (executor, endings) => {
    const [said, ended] = [[], []];
    async function job(turns, work) {
      note(work, `start ${turns}`);
      for (let turn = 0; turn < turns; turn++) await nextTurn();
      note(work, `end ${turns}`);
      ended.push(turns);
      return -turns;
    }
    const onEvent = ({ message }) => said.push(message);
    expect(await runTogether([5, 1, 3], job, { executor, onEvent })).toEqual([-5, -1, -3]);
    expect(ended).toEqual(endings);
    expect(said).toEqual(['start 5', 'end 5', 'start 1', 'end 1', 'start 3', 'end 3']);
  });

  it('throw the first failure in order, once the later jobs have stopped', async () => {
    let isRunning = true;
    const jobs = [
      () => nextTurn().then(() => Promise.reject(new Error('first'))),
      () => Promise.reject(new Error('sooner')),
      async (work) => {
        try {
          for (;;) note(work, String(await nextTurn()));
        } finally {
          isRunning = false;
        }
      },
    ];
    await expect(runTogether(jobs, (job, work) => job(work), { executor })).rejects.toThrow('first');
    expect(isRunning).toBe(false);
  });
});

it('lends shared memory that was given up to one taker, of the same size', () => {
  const take = spareMemoryOf(executor);
  const first = take(1234);
  giveUpMemory([new Uint8Array(first)]);
  const later = [take(1233), spareMemoryOf(inlineExecutor)(1234), take(1234), take(1234)];
  expect(later.map((buffer) => buffer === first)).toEqual([false, false, true, false]);
});
