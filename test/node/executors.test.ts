import { afterAll, describe, expect, it } from 'vitest';
import { inlineExecutor } from '../../src/core/executor.js';
import { runInOrder } from '../../src/core/work.js';
import { threadExecutor } from '../../src/node/thread-executor.js';
import * as tasks from './tasks.js';

const threads = threadExecutor(2);
afterAll(() => threads.close());

describe.each([
  ['inline', inlineExecutor],
  ['threads', threads],
])('the %s executor', (_, executor) => {
  it('carries plain data both ways and leaves the input usable', async () => {
    const large = Float64Array.from({ length: 10_000 }, (_, i) => i);
    const input = {
      nan: NaN,
      list: ['a', -Infinity],
      view: large.subarray(5, 8),
      large,
      shared: executor.share(large),
    };
    expect(await executor.run(tasks.echo, input)).toEqual(input);
    expect(large[9_999]).toBe(9_999);
  });

  it('yields outputs in the order of the inputs', async () => {
    const inputs = [40, 0, 20, 0, 0, 10].map((milliseconds, value) => ({ value, milliseconds }));
    const outputs = [];
    for await (const output of runInOrder(tasks.slowSquare, inputs, { executor })) outputs.push(output);
    expect(outputs).toEqual([0, 1, 4, 9, 16, 25]);
  });

  it("passes on a task's own error", async () => {
    await expect(executor.run(tasks.fail, 0)).rejects.toMatchObject({
      name: 'TypeError',
      message: 'planted',
    });
  });

  it('refuses work once cancelled', async () => {
    await expect(executor.run(tasks.echo, 0, AbortSignal.abort())).rejects.toMatchObject({
      code: 'cancelled',
    });
  });
});

describe('threads', () => {
  it('run tasks off the calling thread', async () => {
    expect(await threads.run(tasks.whichThread, 0)).not.toBe(tasks.whichThread.run());
  });

  it('report a dead thread and carry on', async () => {
    await expect(threads.run(tasks.die, 0)).rejects.toMatchObject({ code: 'executor' });
    expect(await threads.run(tasks.echo, 7)).toBe(7);
  });

  it('name a missing export', async () => {
    await expect(threads.run({ ...tasks.echo, name: 'absent' }, 0)).rejects.toThrow(
      /no export named "absent"/,
    );
  });
});
