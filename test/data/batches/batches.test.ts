import { describe, expect, test } from 'vitest';
import {
  arrayItems,
  batchItems,
  batchStream,
  cropItems,
  iterateBatches,
  selectItems,
  shuffleStream,
} from '../../../src/index.js';
import { describeWith, python } from '../../support/needs.js';
import { expectClose, randomFrames } from '../../support/numbers.js';
import { collect, numberedItems, realIds, valuesOf } from '../numbered-items.js';

const equalItems = (count, classes = 3) => numberedItems(Array(count).fill(2), classes);
const epochOf = (items, options, firstEpoch = 0) =>
  collect(iterateBatches(batchItems(items, options), { firstEpoch }));
const numbersOf = (batch) => batch.ids.map((id) => Number(id.slice(1)));

describe('orders', () => {
  test('the last batch is kept, dropped with a warning, or filled from the start and masked', async () => {
    const options = { size: 3, order: 'sequential' };
    expect((await epochOf(equalItems(4), options)).map(numbersOf)).toEqual([[0, 1, 2], [3]]);
    const warnings = [];
    const dropping = batchItems(equalItems(4), { ...options, last: 'drop' });
    expect(
      await collect(iterateBatches(dropping, { onEvent: ({ message }) => warnings.push(message) })),
    ).toHaveLength(1);
    expect(warnings).toEqual(['Each epoch drops 1 item short of a full batch.']);
    const [filled] = await epochOf(equalItems(2), { ...options, size: 5, last: 'fill' });
    expect([numbersOf(filled), filled.size]).toEqual([[0, 1, 0, 1, 0], 2]);
    expect(valuesOf(filled.mask)).toEqual([1, 1, 1, 1, 0, 0, 0, 0, 0, 0]);
  });

  test('blocks are neighbours, in an order of their own each epoch, and repeat only with replacement', async () => {
    const startsOf = async (options, epoch) => {
      const batches = (await epochOf(equalItems(60), { order: 'blocks', size: 3, ...options }, epoch)).map(
        numbersOf,
      );
      for (const rows of batches) expect(rows).toEqual([rows[0], rows[0] + 1, rows[0] + 2]);
      return batches.map((rows) => rows[0]);
    };
    expect(await startsOf({}, 0)).not.toEqual(await startsOf({}, 1));
    expect(new Set(await startsOf({ replacement: true }, 0)).size).toBeLessThan(18);
  });

  test('buckets keep to the budget, padding included, and waste little', async () => {
    const items = numberedItems(Array.from({ length: 400 }, (_, i) => 10 + ((i * 37) % 190)));
    const [first, second] = await Promise.all(
      [0, 1].map((epoch) => epochOf(items, { order: 'bucketed', maxFrames: 1000 }, epoch)),
    );
    const masks = first.flatMap((batch) => valuesOf(batch.mask));
    expect(masks.filter(Boolean).length / masks.length).toBeGreaterThan(0.85);
    expect(first.map((batch) => batch.ids.toSorted().join()).sort()).not.toEqual(
      second.map((batch) => batch.ids.toSorted().join()).sort(),
    );
    const rounded = await epochOf(items, {
      order: 'bucketed',
      maxFrames: 1000,
      lengthMultiple: 64,
      size: 12,
    });
    for (const batch of [...first, ...rounded]) expect(batch.mask.data.length).toBeLessThanOrEqual(1000);
    expect(rounded.every((batch) => batch.mask.shape[1] % 64 === 0 && batch.size <= 12)).toBe(true);
  });

  test('per-class gives all of a class, or a fresh draw without replacement', async () => {
    const whole = (await epochOf(equalItems(7), { order: 'per-class', column: 'speaker' })).map(numbersOf);
    expect(whole.sort()).toEqual([
      [0, 3, 6],
      [1, 4],
      [2, 5],
    ]);
    const drawn = await collect(
      iterateBatches(batchItems(equalItems(15), { order: 'per-class', column: 'speaker', size: 2 }), {
        epochs: 20,
      }),
    );
    expect(drawn).toHaveLength(60);
    for (const [a, b, none] of drawn.map(numbersOf))
      expect([a !== b, a % 3, none]).toEqual([true, b % 3, undefined]);
    expect(new Set(realIds(drawn)).size).toBe(15);
  });

  test('balanced gives P classes × K different items', async () => {
    const batches = await epochOf(equalItems(40, 5), {
      order: 'balanced',
      column: 'speaker',
      classes: 3,
      perClass: 2,
      batchesPerEpoch: 90,
    });
    for (const rows of batches.map(numbersOf)) {
      const classes = rows.map((row) => row % 5);
      expect([new Set(rows).size, new Set(classes).size]).toEqual([6, 3]);
      expect(classes).toEqual([0, 0, 2, 2, 4, 4].map((i) => classes[i]));
    }
    expect(new Set(realIds(batches)).size).toBe(40);
  });

  test('weighted draws follow the weights, or make classes equally likely', async () => {
    const sharesOf = async (options) => {
      const ids = realIds(
        await epochOf(equalItems(4), { order: 'weighted', size: 100, batchesPerEpoch: 60, ...options }),
      );
      return [0, 1, 2, 3].map((i) => ids.filter((id) => id === `u${i}`).length / ids.length);
    };
    const shares = await sharesOf({ weights: [0, 1, 3, 0] });
    expectClose(shares, [0, 0.25, 0.75, 0], 0.02);
    expect(shares[0] + shares[3]).toBe(0);
    expectClose(await sharesOf({ column: 'speaker' }), [1 / 6, 1 / 3, 1 / 3, 1 / 6], 0.02);
  });
});

describe('bad input fails before any batch', () => {
  test.each([
    [
      { order: 'per-class', column: 'speaker', size: 2 },
      /speaker "s1": It has 1 item \(u1 is one\).*at most 1/,
    ],
    [{ order: 'balanced', column: 'speaker', classes: 2, perClass: 2 }, /speaker "s1".*leave out the small/],
    [{ order: 'balanced', column: 'speaker', classes: 4, perClass: 1 }, /4 classes.*has 3/],
    [{ order: 'per-class', column: 'song' }, /no column "song"/],
    [{ order: 'bucketed', maxFrames: 8 }, /item u2: It has 9 frames.*Raise/],
    [{ order: 'weighted', size: 2, weights: [1, 1, -1, 1] }, /weight of item u2 is -1/],
    [{ order: 'weighted', size: 2, weights: [0, 0, 0, 0] }, /sum of the weights is 0/],
    [{ order: 'weighted', size: 2, weights: [1] }, /1 weight for 4 items/],
    [{ size: 5, last: 'drop' }, /No batch can be made from 4 items/],
    [{ size: 0 }, /size is 0/],
    [{ size: 1e11, last: 'fill' }, /items in a batch.*to 16777216/],
    [{ size: 2, maxFrames: 100 }, /shuffled does not take maxFrames.*bucketed/],
    [{ size: 2, layout: 'channels-first', channels: ['features', 'phones'] }, /No image can be made/],
    [{ size: 2, minWidth: 4 }, /`minWidth` is for images/],
  ])('%j', (options, message) => {
    expect(() => batchItems(numberedItems([2, 3, 9, 4]), options)).toThrow(message);
  });

  test('a batch too large for one array', () => {
    expect(() => batchItems(equalItems(2), { size: 2, minLength: 1e11 }).get(0, 0)).toThrow(
      /takes 1.6 TB.*smaller/,
    );
  });

  test('an empty item, no items, and mismatched shapes', () => {
    expect(() => batchItems(cropItems(numberedItems([2, 0]), { length: 4 }), { size: 1 })).toThrow(
      /item u1: It has no frames.*Leave out/,
    );
    expect(() => batchItems(selectItems(equalItems(2), []), { size: 1 })).toThrow(/from 0 items/);
    expect(() => arrayItems({ x: [randomFrames(2, 3), randomFrames(2, 4)] })).toThrow(
      /item 1: "x" has shape \(2, 4\)/,
    );
    expect(() => arrayItems({ x: [randomFrames(2, 3)], y: [new Int32Array(3)] })).toThrow(
      /item 0: "y" has shape \(3\)/,
    );
    expect(() => arrayItems({ x: randomFrames(2, 3), y: [1, 2, 3] })).toThrow(
      /"y" has 3 items, but "x" has 2/,
    );
    expect(() => arrayItems({ y: ['a', 'b'] })).toThrow(/labelItems/);
  });
});

test('plain x and y are a source, and y serves the class samplers', async () => {
  const items = arrayItems({
    x: [
      [1, 2],
      [3, 4],
      [5, 6],
    ],
    y: [7, 8, 7],
  });
  const batches = await epochOf(items, { order: 'per-class', column: 'y', dtype: 'float64' });
  const { arrays, mask } = batches.find((batch) => batch.size === 2);
  expect(arrays).toEqual({
    x: { shape: [2, 2], data: Float64Array.of(1, 2, 5, 6) },
    y: { shape: [2], data: Int32Array.of(7, 7) },
  });
  expect(mask).toEqual({ shape: [2], data: Uint8Array.of(1, 1) });
});

describe('streams', () => {
  const numbers = Array.from({ length: 500 }, (_, i) => i);

  test('a buffer gives each value once, never before its turn to enter, in an order for each epoch', async () => {
    const shuffled = await collect(shuffleStream(numbers, { buffer: 20 }));
    expect(shuffled.toSorted((a, b) => a - b)).toEqual(numbers);
    expect(Math.max(...shuffled.map((value, position) => value - position))).toBe(19);
    expect(await collect(shuffleStream(numbers, { buffer: 20 }))).toEqual(shuffled);
    expect(await collect(shuffleStream(numbers, { buffer: 20, epoch: 1 }))).not.toEqual(shuffled);
  });

  test.each(['keep', 'drop', 'fill'])(
    'batches of a stream equal those of the dataset, with last: %s',
    async (last) => {
      const items = numberedItems([3, 1, 4, 1, 5]);
      const stream = [0, 1, 2, 3, 4].map((index) => items.get(index, 0));
      const expected = await epochOf(items, { size: 3, order: 'sequential', last });
      expect(await collect(batchStream(stream, { size: 3, last }))).toEqual(
        expected.map((batch) => ({ ...batch, count: undefined })),
      );
    },
  );
});

describeWith(['peers'], 'layouts', () => {
  test("equal NumPy's pad, stack and transpose", async () => {
    const tensor = (shape, first) => ({
      shape,
      data: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, (_, i) => first + i),
    });
    const lengths = [2, 4, 1];
    const planes = arrayItems({
      a: lengths.map((t) => tensor([t, 3], 100 * t)),
      b: lengths.map((t) => tensor([t, 3], -50 * t)),
    });
    const cubes = arrayItems({ a: lengths.map((t) => tensor([t, 3, 2], 100 * t)) });
    const cases = [
      [planes, {}, "pad(A, 4, 0, 'constant')"],
      [planes, { pad: 'wrap', minLength: 9 }, "pad(A, 9, 0, 'wrap')"],
      [planes, { layout: 'feature-first', pad: 'edge' }, "pad(A, 4, 0, 'edge').transpose(0, 2, 1)"],
      [planes, { layout: 'time-first' }, "pad(A, 4, 0, 'constant').transpose(1, 0, 2)"],
      [planes, { layout: 'flat' }, "pad(A, 4, 0, 'constant').reshape(3, -1)"],
      [planes, { layout: 'flat', minLength: 6, minWidth: 5 }, "pad(A, 6, 2, 'reflect').reshape(3, -1)"],
      [
        planes,
        { layout: 'flat', channels: ['a', 'b'], pad: 'zero' },
        "np.stack([pad(x, 4, 0, 'constant') for x in (A, B)], 1).reshape(3, -1)",
      ],
      [planes, { layout: 'packed' }, 'np.concatenate(A)'],
      [planes, { layout: 'channels-first', minLength: 11, minWidth: 8 }, "pad(A, 11, 5, 'reflect')[:, None]"],
      [
        planes,
        { layout: 'channels-first', channels: ['a', 'b'] },
        "np.stack([pad(x, 4, 0, 'reflect') for x in (A, B)], 1)",
      ],
      [
        planes,
        { layout: 'channels-last', channels: ['a', 'b'], minWidth: 4 },
        "np.stack([pad(x, 4, 1, 'reflect') for x in (A, B)], 3)",
      ],
      [cubes, { layout: 'channels-last', minWidth: 5 }, "pad(C, 4, 2, 'reflect')"],
      [cubes, { layout: 'channels-first', minLength: 6 }, "pad(C, 6, 0, 'reflect').transpose(0, 3, 1, 2)"],
      [cubes, { layout: 'channels-first', channelAxis: 1 }, "pad(C, 4, 0, 'reflect').transpose(0, 2, 1, 3)"],
    ];
    const expected = JSON.parse(
      python(`
import json, numpy as np
make = lambda first, *row: [first * t + np.arange(t * np.prod(row)).reshape(t, *row) for t in (2, 4, 1)]
A, B, C = make(100, 3), make(-50, 3), make(100, 3, 2)
pad = lambda xs, T, extra, mode: np.stack([np.pad(x, [(0, T - len(x)), (0, extra), (0, 0)][:x.ndim], mode) for x in xs])
print(json.dumps([[x.shape, x.ravel().tolist()] for x in [${cases.map((one) => one[2]).join(', ')}]]))`),
    );
    for (const [i, [items, options]] of cases.entries()) {
      const [{ arrays }] = await epochOf(items, { size: 3, order: 'sequential', ...options });
      expect([arrays.a.shape, valuesOf(arrays.a)], JSON.stringify(options)).toEqual(expected[i]);
    }
  });
});

test('frame labels and the mask follow a layout that moves time', async () => {
  const batchOf = async (layout) =>
    (await epochOf(numberedItems([1, 2]), { size: 3, order: 'sequential', last: 'fill', layout }))[0];
  const [turned, packed] = [await batchOf('time-first'), await batchOf('packed')];
  expect([valuesOf(turned.arrays.phones), valuesOf(turned.mask)]).toEqual([
    [0, 1000, 0, 0, 1001, 0],
    [1, 1, 0, 0, 1, 0],
  ]);
  expect([valuesOf(packed.arrays.phones), valuesOf(packed.mask)]).toEqual([
    [0, 1000, 1001, 0],
    [1, 1, 1, 0],
  ]);
});

test('reused buffers give the same batches, and a batch that was kept becomes empty', async () => {
  const items = arrayItems({
    features: [900, 1000, 20, 1000, 5, 7].map((rows) => randomFrames(rows, 16, rows)),
  });
  const batches = batchItems(items, { size: 2, minLength: 1000 });
  const kept = [];
  for await (const batch of iterateBatches(batches, { epochs: 2, reuseBuffers: true })) {
    const { data } = (await batches.get(batch.index, batch.epoch)).arrays.features;
    expectClose(batch.arrays.features.data, data, 0);
    kept.push(batch.arrays.features.data);
  }
  expect(kept.map((data) => data.length)).toEqual([0, 0, 0, 0, 0, 0]);
});

test('a stream of waveforms is padded along its samples', async () => {
  const waves = [[1], [2, 3]].map((samples, id) => ({
    id: String(id),
    arrays: { waveform: { shape: [1, samples.length], data: Float32Array.from(samples) } },
  }));
  const [{ arrays }] = await collect(batchStream(waves, { size: 2 }));
  expect(arrays.waveform).toEqual({ shape: [2, 1, 2], data: Float32Array.of(1, 0, 2, 3) });
});
