import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { inlineExecutor, type Executor } from '../../src/core/work/executor.js';
import { sharedMemoryOf } from '../../src/core/work/shared-zeros.js';
import { runInOrder } from '../../src/core/work/work.js';
import { queueExecutor } from '../../src/node/queue/queue-executor.js';
import { threadExecutor } from '../../src/node/threads/thread-executor.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { startRedis, startWorker } from './cluster.js';
import * as tasks from './tasks.js';

const threads = threadExecutor(2);
afterAll(() => threads.close());

function behavesAsAnExecutor(make: () => Executor | Promise<Executor>) {
  let executor: Executor;
  beforeAll(async () => void (executor = await make()));
  afterAll(() => executor.close());

  it('carries plain data both ways and leaves the input usable', async () => {
    const large = Float64Array.from({ length: 10_000 }, (_, i) => i);
    const input = {
      nan: NaN,
      list: ['a', -Infinity],
      view: large.subarray(5, 8),
      large,
      odd: [undefined, null, -0, 2n ** 70n, { $array: 'x', missing: undefined }, new Int8Array(0)],
      wide: [BigInt64Array.of(-(2n ** 62n)), new BigUint64Array(5000).fill(2n ** 63n)],
      shared: executor.share(large),
    };
    expect(await executor.run(tasks.echo, input)).toStrictEqual(input);
    expect(large[9_999]).toBe(9_999);
  });

  it('carries views into a shared array', async () => {
    const shared = executor.share(Float32Array.from({ length: 50_000 }, (_, i) => i));
    const views = [shared.subarray(7, 9), shared.subarray(10_001, 30_000)];
    expect(await executor.run(tasks.echo, views)).toEqual(views);
  });

  it('sees memory that was overwritten and shared again', async () => {
    const reused = new Float64Array(sharedMemoryOf(executor)(8 * 9000)).subarray(1000);
    for (const value of [1, 2, 3]) {
      const input = { totals: new Float64Array(8000).fill(10), shared: executor.share(reused.fill(value)) };
      expect(await executor.run(tasks.addInPlace, input)).toEqual(new Float64Array(8000).fill(10 + value));
    }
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
}

describe('the inline executor', () => behavesAsAnExecutor(() => inlineExecutor));
describe('the thread executor', () => behavesAsAnExecutor(() => threads));
describeWith(['redis-server'], 'the queue executor', () =>
  behavesAsAnExecutor(async () => {
    const { url } = await startRedis();
    await startWorker(url, ['--module', fileURLToPath(tasks.echo.module)]);
    return queueExecutor(url, { folder: scratchFolder() });
  }),
);

describe('threads', () => {
  it('run tasks off the calling thread', async () => {
    expect(await threads.run(tasks.whichThread, 0)).not.toBe(tasks.whichThread.run());
  });

  it('are counted by a number or by an option', () => {
    expect([threadExecutor(3).localThreads, threadExecutor({ threads: 5 }).localThreads]).toEqual([3, 5]);
    expect(threadExecutor({ threads: 1 })).toBe(inlineExecutor);
  });

  it('report a dead thread and carry on', async () => {
    await expect(threads.run(tasks.die, 0)).rejects.toMatchObject({ code: 'executor' });
    expect(await threads.run(tasks.echo, 7)).toBe(7);
  });

  it('answer every task though they die, after a cancellation stopped some as they started', async () => {
    const [own, controller] = [threadExecutor(3), new AbortController()];
    const six = [0, 1, 2, 3, 4, 5];
    const codesOf = (runs) => Promise.all(runs.map((run) => run.catch(({ code }) => code)));
    await own.run(tasks.echo, 0);
    const slow = six.map((i) =>
      own.run(tasks.slowSquare, { value: 2, milliseconds: i && 60_000 }, controller.signal),
    );
    await slow[0];
    controller.abort();
    expect(await codesOf(slow)).toEqual(six.map((i) => (i ? 'cancelled' : 4)));
    await setTimeout(1000); // for the stopped threads to exit
    expect(await codesOf(six.map(() => own.run(tasks.dieLater, 900)))).toEqual(six.map(() => 'executor'));
    const waiting = codesOf(six.map(() => own.run(tasks.slowSquare, { value: 2, milliseconds: 60_000 })));
    await own.close();
    expect(await waiting).toEqual(six.map(() => 'executor'));
  });

  it('name a missing export', async () => {
    await expect(threads.run({ ...tasks.echo, name: 'absent' }, 0)).rejects.toThrow(
      /no export named "absent"/,
    );
  });
});
