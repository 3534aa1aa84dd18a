import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { keyedRandom } from '../../../src/core/random.js';
import { batchItems } from '../../../src/data/batches/batch-items.js';
import { contextItems } from '../../../src/data/steps/context.js';
import { cropItems } from '../../../src/data/steps/crop.js';
import { fitScaler } from '../../../src/data/steps/fit-scaler.js';
import { iterateBatches } from '../../../src/data/batches/iterate.js';
import { scaleItems } from '../../../src/data/steps/scaler.js';
import { selectItems } from '../../../src/data/items/select-items.js';
import { shuffledOrder } from '../../../src/data/dataset/shuffled-order.js';
import { threadExecutor } from '../../../src/node/threads/thread-executor.js';
import { collect, numberedItems, realIds } from '../numbered-items.js';

const threads = threadExecutor(2);
afterAll(() => threads.close());

const someLengths = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 6, maxLength: 60, size: 'max' });
const size = fc.integer({ min: 1, max: 9 });
const common = { seed: fc.nat(99), last: fc.constantFrom('keep', 'fill') };
const coveringOrder = fc.oneof(
  fc.record({ order: fc.constantFrom('shuffled', 'sequential', 'blocks'), size, ...common }),
  fc.record({ order: fc.constant('bucketed'), maxFrames: fc.integer({ min: 30, max: 150 }), ...common }),
);
const anyOrder = fc.oneof(
  coveringOrder,
  fc.record({ order: fc.constant('blocks'), replacement: fc.constant(true), size, ...common }),
  fc.constantFrom(
    { order: 'per-class', column: 'speaker' },
    { order: 'per-class', column: 'speaker', size: 2 },
    { order: 'balanced', column: 'speaker', classes: 2, perClass: 2 },
    { order: 'weighted', column: 'speaker', size: 4 },
    { size: 4, last: 'drop' },
  ),
);
const allIds = (lengths) => lengths.map((_, i) => `u${i}`).sort();

describe('the shuffle', () => {
  test('is pinned, since saved states depend on it', async () => {
    const batches = batchItems(numberedItems(Array(10).fill(1)), { size: 10, seed: 7 });
    expect((await batches.get(0, 0)).ids.join(' ')).toMatchInlineSnapshot(`"u4 u0 u1 u9 u7 u6 u3 u5 u2 u8"`);
    expect((await batches.get(0, 1)).ids.join(' ')).toMatchInlineSnapshot(`"u4 u3 u1 u9 u0 u8 u7 u5 u2 u6"`);
  });

  test('gives every order of four items equally often', () => {
    const counts = new Map<string, number>();
    for (let seed = 0; seed < 12_000; seed++) {
      const key = [0, 1, 2, 3].map(shuffledOrder(4, keyedRandom(seed, 'test'))).join('');
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    expect(counts.size).toBe(24);
    // The 99.9% point of chi-squared with 23 degrees of freedom.
    expect([...counts.values()].reduce((sum, count) => sum + (count - 500) ** 2 / 500, 0)).toBeLessThan(49.7);
  });

  test('parts neighbours, and reaches past 2^32', () => {
    const count = 2 ** 40;
    const order = shuffledOrder(count, keyedRandom(0, 'test'));
    const drawn = Array.from({ length: 10_000 }, (_, i) => order(i) / count);
    const gaps = drawn.slice(1).map((value, i) => Math.abs(value - drawn[i]));
    expect(new Set(drawn).size).toBe(10_000);
    expect(gaps.reduce((a, b) => a + b) / gaps.length).toBeCloseTo(1 / 3, 1.7);
  });
});

describe('epochs', () => {
  test('each covers every item once, and they never mix', () =>
    fc.assert(
      fc.asyncProperty(someLengths, coveringOrder, async (lengths, options) => {
        const batches = batchItems(numberedItems(lengths), options);
        const all = await collect(iterateBatches(batches, { epochs: 2 }));
        expect(all.map(({ epoch, index, count }) => [epoch, index, count])).toEqual(
          [0, 1].flatMap((epoch) =>
            Array.from({ length: batches.length }, (_, i) => [epoch, i, batches.length]),
          ),
        );
        for (const epoch of [0, 1]) {
          expect(realIds(all.filter((batch) => batch.epoch === epoch)).sort()).toEqual(allIds(lengths));
        }
      }),
    ));

  test('labels follow their items and their frames, through selection, margins and crops', () =>
    fc.assert(
      fc.asyncProperty(someLengths, anyOrder, async (lengths, options) => {
        const reversed = lengths.map((_, i) => lengths.length - 1 - i);
        const items = selectItems(numberedItems(lengths.map((length) => length + 2)), reversed);
        const crops = cropItems(contextItems(items, { left: 1, right: 1, margin: 1 }), { length: 8 });
        for await (const { ids, arrays, mask, lengths: own, size } of iterateBatches(
          batchItems(crops, options),
        )) {
          const expected = ids.map((id) => Number(id.slice(1)));
          expect([...arrays.label.data]).toEqual(expected);
          expect([...own.data]).toEqual(expected.map((i) => Math.min(8, lengths[i])));
          expect([...mask.data]).toEqual(
            [...mask.data].map((_, k) => +(k >> 3 < size && k % 8 < own.data[k >> 3])),
          );
          const frames = [...mask.data.keys()].filter((k) => mask.data[k]);
          expect(frames.map((k) => arrays.features.data[6 * k + 2])).toEqual(
            frames.map((k) => arrays.phones.data[k]),
          );
          expect(frames.map((k) => Math.floor(arrays.phones.data[k] / 1000))).toEqual(
            frames.map((k) => expected[k >> 3]),
          );
        }
      }),
    ));

  test('threads change nothing', () =>
    fc.assert(
      fc.asyncProperty(someLengths, anyOrder, async (lengths, options) => {
        const items = selectItems(numberedItems([...lengths, 40]), (_, length) => length < 40);
        const scaler = await fitScaler(items);
        expect(await fitScaler(items, { executor: threads })).toEqual(scaler);
        const batches = batchItems(cropItems(scaleItems(items, scaler), { length: 8, pad: 'wrap' }), options);
        expect(await collect(iterateBatches(batches, { epochs: 2, executor: threads }))).toEqual(
          await collect(iterateBatches(batches, { epochs: 2 })),
        );
      }),
      { numRuns: 15 },
    ));

  test('resumed equals uninterrupted', () =>
    fc.assert(
      fc.asyncProperty(
        someLengths,
        anyOrder,
        fc.nat(),
        fc.boolean(),
        async (lengths, options, stop, onThreads) => {
          const make = () => batchItems(cropItems(numberedItems(lengths), { length: 8 }), options);
          const whole = await collect(iterateBatches(make(), { epochs: 3, firstEpoch: 2 }));
          const first = iterateBatches(make(), {
            epochs: 3,
            firstEpoch: 2,
            executor: onThreads ? threads : undefined,
          });
          const before = [];
          for await (const batch of first) if (before.push(batch) > stop % whole.length) break;
          const state = JSON.parse(JSON.stringify(first.state()));
          expect([...before, ...(await collect(iterateBatches(make(), { epochs: 3, state })))]).toEqual(
            whole,
          );
        },
      ),
      { numRuns: 25 },
    ));

  test('shards partition the epoch in equal numbers of steps', () =>
    fc.assert(
      fc.asyncProperty(
        someLengths,
        coveringOrder,
        fc.integer({ min: 2, max: 6 }),
        async (lengths, options, count) => {
          const batches = batchItems(numberedItems(lengths), options);
          const warnings = [];
          const shards = await Promise.all(
            Array.from({ length: count }, (_, index) =>
              collect(
                iterateBatches(batches, {
                  shard: { index, count },
                  onEvent: (event) => warnings.push(event),
                }),
              ),
            ),
          );
          expect(new Set(shards.map((shard) => shard.length)).size).toBe(1);
          const ids = realIds(shards.flat()).sort();
          // With a batch for nearly every item, there may be too few items to even the steps.
          const canBeEven = Math.ceil(batches.length / count) * count <= lengths.length;
          expect(warnings.length).toBe(canBeEven ? 0 : count);
          expect(ids).toEqual(canBeEven ? allIds(lengths) : [...new Set(ids)]);
        },
      ),
      { numRuns: 150 },
    ));
});

describe('the iterator', () => {
  const batches = batchItems(numberedItems([3, 4, 5, 6, 7]), { size: 2 });

  test('a step limit runs through as many epochs as it needs, and counts the steps before a state', async () => {
    const limited = iterateBatches(batches, { steps: 7 });
    expect((await collect(limited)).map((batch) => batch.epoch)).toEqual([0, 0, 0, 1, 1, 1, 2]);
    expect(await collect(iterateBatches(batches, { steps: 8, state: limited.state() }))).toHaveLength(1);
    expect(await collect(iterateBatches(batches, { steps: 7, epochs: 1 }))).toHaveLength(3);
  });

  test('an endless one resumes at any step at once, and a second loop carries on', async () => {
    const state = { ...iterateBatches(batches).state(), step: 3e12 + 1 };
    const endless = iterateBatches(batches, { epochs: Infinity, state, executor: threads });
    for (const index of [1, 2]) {
      for await (const batch of endless) {
        expect(batch).toEqual(await batches.get(index, 1e12));
        break;
      }
    }
  });

  test('a state from other data, seeds or shards is refused before the first batch', () => {
    const state = iterateBatches(batches).state();
    for (const other of [
      batchItems(numberedItems([3, 4, 5, 6, 8]), { size: 2 }),
      batchItems(numberedItems([3, 4, 5, 6, 7]), { size: 2, seed: 1 }),
    ]) {
      expect(() => iterateBatches(other, { state })).toThrow(/other data.*start without it/);
    }
    expect(() => iterateBatches(batches, { state, shard: { index: 0, count: 2 } })).toThrow(/1 shard/);
    expect(() => iterateBatches(batches, { state: { ...state, version: 2 } })).toThrow(/version 2/);
    expect(() => iterateBatches(batches, { state: { epoch: 1, state } })).toThrow(/not the checkpoint/);
  });

  test('a dataset that a user wrote or altered stays on this thread', async () => {
    const altered = { ...batches, get: (index) => index };
    expect(await collect(iterateBatches(altered, { executor: threads }))).toEqual([0, 1, 2]);
  });

  test('stops when its signal is aborted', async () => {
    const controller = new AbortController();
    const run = async () => {
      for await (const batch of iterateBatches(batches, { epochs: Infinity, signal: controller.signal })) {
        if (batch.epoch === 1) controller.abort();
      }
    };
    await expect(run()).rejects.toMatchObject({ code: 'cancelled' });
  });
});
