import { afterEach, expect, test, vi } from 'vitest';
import { installPlatform, platform } from '../../../src/core/platform.js';
import { makeAhead } from '../../../src/data/batches/make-ahead.js';
import { arrayItems, batchItems, inlineExecutor } from '../../../src/node/index.js';
import { collect } from '../numbered-items.js';

afterEach(() => vi.restoreAllMocks());

const batches = batchItems(arrayItems({ x: Array.from({ length: 100 }, (_, i) => [i]) }), {
  size: 1,
  order: 'sequential',
});

/** How many batches reach the executor, when the clock says that batch i takes `costOf(i)` milliseconds. */
async function handedOver(costOf, hereWhileQuick = true) {
  let [now, count] = [0, 0];
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const { get } = batches;
  const timed = vi
    .spyOn(batches, 'get')
    .mockImplementation((i, epoch) => ((now += costOf(i)), get(i, epoch)));
  const executor = { ...inlineExecutor, run: (task, input) => (count++, task.run(input)) };
  const places = Array.from({ length: 100 }, (_, index) => ({ index, epoch: 0 })).values();
  const made = await collect(makeAhead(batches, places, { executor }, hereWhileQuick));
  timed.mockRestore();
  expect(made.map(({ arrays }) => arrays.x.data[0])).toEqual([...Array(100).keys()]);
  return count;
}

test('batches leave the calling thread only after a run of slow ones', async () => {
  expect(await handedOver(() => 0)).toBe(0);
  expect(await handedOver((i) => (i % 2) * 100)).toBe(0);
  expect(await handedOver((i) => (i < 50 ? 0 : 100))).toBe(45);
  expect(await handedOver(() => 0, false)).toBe(100);
});

test('no old value in unzeroed memory reaches a batch', async () => {
  const { unzeroedBytes } = platform();
  const dirty = vi.fn((length) => new Uint8Array(length).fill(255));
  installPlatform({ unzeroedBytes: dirty });
  try {
    const items = arrayItems({ x: [[[1]], [[2], [3]]] });
    const { data } = (await batchItems(items, { size: 2, minLength: 20_000 }).get(0, 0)).arrays.x;
    expect([dirty.mock.calls.length, data.reduce((a, b) => a + b)]).toEqual([1, 6]);
  } finally {
    installPlatform({ unzeroedBytes });
  }
});
