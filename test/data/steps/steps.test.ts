import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import {
  arrayItems,
  batchItems,
  contextItems,
  cropItems,
  decodeLabels,
  fitScaler,
  frameItems,
  frameLabelItems,
  iterateBatches,
  labelItems,
  loadScaler,
  mapBatches,
  mapItems,
  saveScaler,
  scaleFrames,
  scaleItems,
  selectItems,
  sentenceItems,
  specAugmentItems,
  stackContext,
  threadExecutor,
  unscaleFrames,
} from '../../../src/node/index.js';
import { expectClose, randomFrames } from '../../support/numbers.js';
import { scratchFolder } from '../../support/scratch.js';
import { collect, numberedItems, realIds, valuesOf } from '../numbered-items.js';

const threads = threadExecutor(2);
afterAll(() => threads.close());

const phonesOf = async (items, index, epoch = 0) => valuesOf((await items.get(index, epoch)).arrays.phones);
const column = (values) => ({ rows: values.length, cols: 1, data: Float32Array.from(values) });

describe('crops', () => {
  test('random ones reach every offset, evenly', async () => {
    const crops = cropItems(numberedItems([7]), { length: 4 });
    const counts = [0, 0, 0, 0];
    for (let epoch = 0; epoch < 2000; epoch++) counts[(await phonesOf(crops, 0, epoch))[0]]++;
    expectClose(counts, [500, 500, 500, 500], 70);
  });

  test.each([
    ['start', 0],
    ['centre', 2],
    ['end', 5],
  ])('at the %s they never move', async (at, first) => {
    const crops = cropItems(numberedItems([7]), { length: 2, at });
    for (const epoch of [0, 9]) expect(await phonesOf(crops, 0, epoch)).toEqual([first, first + 1]);
  });

  test('read only their rows and their context', async () => {
    const source = numberedItems([900]);
    const ranges = [];
    const watched = {
      ...source,
      get: (index, epoch, range) => (ranges.push(range), source.get(index, epoch, range)),
    };
    await cropItems(contextItems(watched, { left: 2, right: 3 }), { length: 10, at: 'centre' }).get(0, 0);
    expect(ranges).toEqual([{ start: 443, end: 458 }]);
  });

  test.each([
    ['zero', [0, 1, 2, 0, 0, 0, 0, 0]],
    ['wrap', [0, 1, 2, 0, 1, 2, 0, 1]],
    ['reflect', [0, 1, 2, 1, 0, 1, 2, 1]],
    ['edge', [0, 1, 2, 2, 2, 2, 2, 2]],
  ])('pad by %s beyond the length of the item', async (pad, expected) => {
    const batch = await batchItems(cropItems(numberedItems([3]), { length: 8, pad }), { size: 1 }).get(0, 0);
    expect(valuesOf(batch.arrays.phones)).toEqual(expected);
    expect(valuesOf(batch.lengths)).toEqual([3]);
    expect(valuesOf(batch.mask)).toEqual([1, 1, 1, 0, 0, 0, 0, 0]);
  });
});

describe('context', () => {
  test('pads by the edge or zeros, and a margin leaves only true context', () => {
    const stacked = (options) => [...stackContext(column([1, 2, 3]), { left: 2, right: 1, ...options }).data];
    expect(stacked({})).toEqual([1, 1, 1, 2, 1, 1, 2, 3, 1, 2, 3, 3]);
    expect(stacked({ pad: 'zero' })).toEqual([0, 0, 1, 2, 0, 1, 2, 3, 1, 2, 3, 0]);
    expect(stacked({ left: 1, margin: 1 })).toEqual([1, 2, 3]);
    expect(stacked({ margin: 2 })).toEqual([]);
  });

  test('any range of an item equals that part of the whole, and stays within the utterance', () => {
    const small = fc.nat(4);
    const options = fc.record({
      left: small,
      right: small,
      margin: fc.nat(3),
      pad: fc.constantFrom('edge', 'zero'),
    });
    return fc.assert(
      fc.asyncProperty(options, small, small, fc.boolean(), async (context, start, size, shortens) => {
        const source = numberedItems([9, 14, 9]);
        const { features } = (await source.get(1, 0)).arrays;
        const whole = stackContext({ rows: 14, cols: 2, data: features.data }, context);
        const items = contextItems(
          mapItems(source, (item) => item, { shortens }),
          context,
        );
        const { arrays } = await items.get(1, 0, { start, end: start + size });
        expect(arrays.features.data).toEqual(
          whole.data.slice(start * whole.cols, (start + size) * whole.cols),
        );
        expect(valuesOf(arrays.phones)).toEqual(
          Array.from({ length: size }, (_, t) => 1000 + context.margin + start + t),
        );
      }),
    );
  });

  test('an item too short for the margin is named at once', () => {
    expect(() => contextItems(numberedItems([9, 4]), { margin: 2 })).toThrow(
      /item u1: It has 4 frames.*at least 5/,
    );
  });
});

describe('sentences and frames', () => {
  const stream = (labels) => arrayItems({ features: [column(labels)], phones: [Int32Array.from(labels)] });

  test('a stream is cut where a run of the marker begins, unless a sentence would be too short', async () => {
    const events = [];
    const labels = [5, 7, 7, 1, 2, 7, 7, 3, 7, 4, 4, 4, 7, 1];
    const options = {
      array: 'phones',
      marker: 7,
      minLength: 3,
      onEvent: (event) => events.push(event.message),
    };
    const sentences = await sentenceItems(stream(labels), options);
    expect([0, 1, 2].map(sentences.idAt)).toEqual(['0:0-5', '0:5-8', '0:8-14']);
    expect(await phonesOf(sentences, 1)).toEqual([7, 7, 3]);
    expect(events).toEqual(['2 markers made no cut, to keep sentences at least 3 frames long.']);
    await expect(sentenceItems(stream(labels), { array: 'phones', marker: 9 })).rejects.toThrow(/marker 9/);
  });

  test('the least length is 26 by default, and a run may cross the blocks that are read', async () => {
    const labels = Array.from(
      { length: 70_000 },
      (_, t) => +(t === 25 || t === 27 || Math.abs(t - 65_536) <= 40),
    );
    const sentences = await sentenceItems(stream(labels), { array: 'phones', marker: 1 });
    expect(Array.from({ length: sentences.length }, (_, i) => sentences.lengthAt(i))).toEqual([
      27, 65_469, 4504,
    ]);
  });

  test('shuffled frames cover the corpus once, with their context and both labels', async () => {
    const frames = frameItems(contextItems(labelItems(numberedItems([3, 1, 4], 2), 'speaker'), { left: 1 }));
    const batches = await collect(iterateBatches(batchItems(frames, { size: 3 }), { executor: threads }));
    expect(realIds(batches).sort()).toEqual(['u0:0', 'u0:1', 'u0:2', 'u1:0', 'u2:0', 'u2:1', 'u2:2', 'u2:3']);
    for (const { ids, arrays, mask } of batches) {
      expect([arrays.features.shape, mask.shape]).toEqual([[ids.length, 4], [ids.length]]);
      ids.forEach((id, row) => {
        const [item, t] = id.slice(1).split(':').map(Number);
        expect(arrays.features.data[4 * row]).toBe(1000 * item + Math.max(t - 1, 0));
        expect([arrays.phones.data[row], arrays.speaker.data[row]]).toEqual([1000 * item + t, item % 2]);
      });
    }
    expect((await batchItems(frames, { order: 'per-class', column: 'speaker' }).get(0, 0)).size).toBeOneOf([
      7, 1,
    ]);
  });
});

describe('labels', () => {
  test.each(['int32', 'int64', 'one-hot'])('as %s decode to the column, in any subset', async (encoding) => {
    const items = selectItems(labelItems(numberedItems([1, 1, 1, 1]), 'speaker', { encoding }), [2, 3]);
    const { arrays } = await batchItems(items, { size: 2, order: 'sequential', dtype: 'float64' }).get(0, 0);
    expect(valuesOf(arrays.speaker)).toEqual(encoding === 'one-hot' ? [0, 0, 1, 1, 0, 0] : [2, 0]);
    expect(arrays.speaker.data).toBeInstanceOf(
      { int32: Int32Array, int64: BigInt64Array, 'one-hot': Float32Array }[encoding],
    );
    expect(decodeLabels(items.arrays.speaker.vocabulary, arrays.speaker)).toEqual(['s2', 's0']);
  });

  test('one that the vocabulary lacks is named at once', () => {
    const vocabulary = { labels: ['s0', 's1'] };
    expect(() => labelItems(numberedItems([1, 1, 1]), 'speaker', { vocabulary })).toThrow(
      /item u2: The label "s2"/,
    );
  });

  test('frames take the interval that holds their centre, through crops and on threads', async () => {
    const aligned = (name, ...intervals) => ({
      name,
      source: name,
      tiers: [{ name: 'words', intervals: intervals.map(([start, end, label]) => ({ start, end, label })) }],
    });
    const alignments = [
      aligned('u0', [0, 0.02, 'b'], [0.03, 0.05, 'a']),
      aligned('u1', [0, 0.01, 'a'], [0.01, 1, 'b']),
      aligned('u9', [0, 1, 'aa']),
    ];
    const items = frameLabelItems(numberedItems([5, 3]), alignments, {
      name: 'words',
      frameRate: 100,
    });
    expect(items.arrays.words.vocabulary.labels).toEqual(['', 'a', 'aa', 'b']);
    const batches = batchItems(cropItems(items, { length: 4, at: 'end' }), { size: 2, order: 'sequential' });
    const [batch] = await collect(iterateBatches(batches, { executor: threads }));
    expect(valuesOf(batch.arrays.words)).toEqual([3, 0, 1, 1, 1, 3, 3, 0]);
    expect(() => frameLabelItems(numberedItems([5]), alignments, { name: 'words' })).toThrow(/frameRate/);
  });

  test('frames that have been moved are not labelled, even with a frame rate', async () => {
    const whole = numberedItems([9]);
    const alignments = [{ name: 'u0', source: 'u0', tiers: [{ name: 'words', intervals: [] }] }];
    const label = (items) => frameLabelItems(items, alignments, { name: 'words', frameRate: 100 });
    const moved = [cropItems(whole, { length: 4, at: 'end' }), specAugmentItems(whole, { timeWarp: 2 })];
    for (const items of moved) expect(() => label(items)).toThrow(/every frame at its time/);
    expect(label(cropItems(whole, { length: 4, at: 'start' })).length).toBe(1);
  });
});

describe('scalers', () => {
  const frames = (rows) => ({ rows: rows.length, cols: 2, data: Float32Array.from(rows.flat()) });
  const items = arrayItems({
    features: [
      frames([
        [1, 5],
        [3, 5],
      ]),
      frames([[8, 5]]),
    ],
  });

  test('count true frames only, and only shift a constant dimension', async () => {
    const warnings = [];
    const onEvent = (event) => event.type === 'warning' && warnings.push(event.message);
    const padded = cropItems(items, { length: 50 });
    const standard = await fitScaler(padded, { onEvent });
    expectClose([...standard.offset, ...standard.scale], [4, 5, Math.sqrt(26 / 3), 1], 1e-12);
    expect(warnings).toEqual(['The scaler only shifts 1 constant dimension: 1.']);
    const minMax = await fitScaler(padded, { kind: 'min-max' });
    expect(minMax).toEqual({ offset: [1, 5], scale: [7, 1] });
    const batch = await batchItems(scaleItems(items, minMax), { size: 2, order: 'sequential' }).get(0, 0);
    expectClose(batch.arrays.features.data, [0, 0, 2 / 7, 0, 1, 0, 0, 0], 1e-7);
  });

  test('keep a small variance about a large mean, across tasks', async () => {
    const long = column(Array.from({ length: 100_000 }, (_, t) => 1000 + (t < 50_000 ? 0.125 : -0.125)));
    const { offset, scale } = await fitScaler(arrayItems({ features: [long] }));
    expectClose([offset[0], scale[0]], [1000, 0.125], 1e-9);
  });

  test('a sample is of distinct frames, and follows its seed', async () => {
    const powers = arrayItems({ features: [column([1, 2, 4, 8, 16]), column([32, 64, 128])] });
    const sums = new Set();
    for (let seed = 0; seed < 300; seed++)
      sums.add(Math.round(3 * (await fitScaler(powers, { sample: 3, seed })).offset[0]));
    expect([...sums].every((sum) => sum.toString(2).replaceAll('0', '').length === 3)).toBe(true);
    expect(sums.size).toBeGreaterThan(50);
  });

  test('are saved exactly and inverted', async () => {
    const matrix = randomFrames(50, 3);
    const scaler = await fitScaler(arrayItems({ features: matrix }));
    const path = join(scratchFolder(), 'scaler.json');
    saveScaler(path, scaler);
    expect(loadScaler(path)).toEqual(scaler);
    expectClose(unscaleFrames(scaleFrames(matrix, scaler), scaler).data, matrix.data, 1e-6);
  });

  test('refuse the wrong size, a zero scale, NaN and files that are not scalers', async () => {
    expect(() => scaleItems(items, { offset: [0], scale: [1] })).toThrow(
      /1 dimension, and the frames have 2/,
    );
    expect(() => scaleItems(items, { offset: [0, 0], scale: [1, 0] })).toThrow(/no scale of 0/);
    await expect(fitScaler(arrayItems({ features: [column([1, NaN])] }))).rejects.toThrow(/item 0: Frame 1/);
    const path = join(scratchFolder(), 'scaler.json');
    for (const text of ['', 'null', '[1]', '{"offset":"ab","scale":"cd"}', '{"version":2}']) {
      writeFileSync(path, text);
      expect(() => loadScaler(path)).toThrow(/scaler\.json: /);
    }
  });
});

describe('SpecAugment', () => {
  const ones = arrayItems({ features: [{ rows: 40, cols: 12, data: new Float32Array(480).fill(1) }] });

  test('masks whole bands and whole frames, of every width up to the limits', async () => {
    const masked = specAugmentItems(ones, {
      frequencyMasks: 1,
      frequencyWidth: 3,
      timeMasks: 1,
      timeShare: 0.1,
      fill: 'zero',
    });
    const seen = new Set();
    for (let epoch = 0; epoch < 300; epoch++) {
      const data = [...(await masked.get(0, epoch, undefined, true)).arrays.features.data];
      const bands = new Set(data.flatMap((value, i) => (value ? [i % 12] : [])));
      const frames = new Set(data.flatMap((value, i) => (value ? [Math.floor(i / 12)] : [])));
      expect(data.filter(Boolean).length).toBe(bands.size * frames.size);
      seen.add(`${12 - bands.size}×${40 - frames.size}`);
    }
    expect([...seen].sort()).toEqual(
      [0, 1, 2, 3].flatMap((bands) => [0, 1, 2, 3, 4].map((frames) => `${bands}×${frames}`)),
    );
  });

  test('fills with the mean by default', async () => {
    expect(await specAugmentItems(ones).get(0, 1)).toEqual(await ones.get(0, 0));
  });

  test('says how many items are too short to warp, and leaves a share untouched', async () => {
    const messages: string[] = [];
    const items = numberedItems([162, 163]);
    const onEvent = (event) => messages.push(event.message);
    const augmented = specAugmentItems(items, { preset: 'lhotse', probability: 0.5, onEvent });
    expect(messages).toEqual([expect.stringContaining('time warp of 80 needs 163 frames, so 1 of 2 items')]);
    const whole = String((await items.get(1, 0)).arrays.features.data);
    let untouched = 0;
    for (let epoch = 0; epoch < 200; epoch++)
      untouched += Number(String((await augmented.get(1, epoch)).arrays.features.data) === whole);
    expect(Math.abs(untouched - 100)).toBeLessThan(25);
  });

  test('a warp keeps the ends, moves no frame too far, and takes the labels along', async () => {
    const warped = specAugmentItems(numberedItems([30]), { timeWarp: 4, timeMasks: 0, frequencyMasks: 0 });
    const shifts = new Set();
    for (let epoch = 0; epoch < 100; epoch++) {
      const { features, phones } = (await warped.get(0, epoch)).arrays;
      const positions = features.data.filter((_, i) => i % 2 === 0);
      expectClose([positions[0], positions[29]], [0, 29], 1e-5);
      expectClose(phones.data, positions, 0.5001);
      shifts.add(Math.round(Math.max(...positions.map((position, t) => Math.abs(position - t)))));
    }
    expect([...shifts].sort()).toEqual([0, 1, 2, 3, 4]);
  });
});

describe("a user's function", () => {
  test('runs on threads by its address, with the same draws as on this one', async () => {
    const path = join(scratchFolder(), 'steps.mjs');
    writeFileSync(
      path,
      `import { isMainThread } from 'node:worker_threads';
       export function jitter({ arrays }, random) { arrays.features.data[0] += random.uniform(); return { arrays }; }
       export const tag = (batch) => ({ first: batch.arrays.features.data[0], isMainThread });`,
    );
    const module = pathToFileURL(path);
    const items = mapItems(numberedItems([2]), { module, name: 'jitter' });
    const batches = mapBatches(batchItems(items, { size: 1 }), { module, name: 'tag' });
    const here = await collect(iterateBatches(batches, { epochs: 3 }));
    expect(new Set(here.map(({ first }) => first)).size).toBe(3);
    expect(await collect(iterateBatches(batches, { epochs: 3, executor: threads }))).toEqual(
      here.map(({ first }) => ({ first, isMainThread: false })),
    );
  });

  test('must declare what it changes', async () => {
    const source = arrayItems({ features: [column([1, 2, 3])] });
    const reshape = (shape) => () => ({
      arrays: { features: { shape, data: new Float32Array(shape[0] * shape[1]) } },
    });
    expect(() => mapItems(source, reshape([3, 2])).get(0, 0)).toThrow(
      /item 0: "features" has shape \(3, 2\).*`arrays`/,
    );
    expect(() => mapItems(source, reshape([2, 1])).get(0, 0)).toThrow(/3 frames into 2.*shortens/);
    const arrays = { features: { dtype: 'float32', shape: ['time', 2] } };
    const declared = mapItems(source, reshape([2, 2]), { arrays, shortens: true });
    expect((await batchItems(declared, { size: 1 }).get(0, 0)).arrays.features.shape).toEqual([1, 2, 2]);
    const emptied = mapItems(source, reshape([0, 1]), { shortens: true });
    expect(() => batchItems(emptied, { size: 1 }).get(0, 0)).toThrow(/item 0: It has no frames/);
    expect(() => frameItems(declared)).toThrow(/exact length/);
  });
});
