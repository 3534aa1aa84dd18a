import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { encodeNpy } from '../../../src/core/io/npy.js';
import { datasetFingerprint } from '../../../src/data/dataset/recipe.js';
import {
  augmentItems,
  batchItems,
  computeFeatures,
  corpusItems,
  cropItems,
  encodeWav,
  featureItems,
  featureSettings,
  iterateBatches,
  labelItems,
  readAudio,
  readCorpus,
  storeItems,
  threadExecutor,
  writeStore,
} from '../../../src/node/index.js';
import { expectClose, randomFrames } from '../../support/numbers.js';
import { scratchFolder } from '../../support/scratch.js';
import { collect, valuesOf } from '../numbered-items.js';

const threads = threadExecutor(2);
afterAll(() => threads.close());

async function expectSameOnThreads(batches) {
  const here = await collect(iterateBatches(batches, { epochs: 2 }));
  const there = await collect(iterateBatches(batches, { epochs: 2, executor: threads }));
  expect(there).toEqual(here);
  return here;
}

describe('items of a store', () => {
  const rowsOf = (rows, first = 0) => ({
    rows,
    cols: 1,
    data: Int32Array.from({ length: rows }, (_, t) => first + t),
  });
  const stored = (rows, i) => ({
    id: `u${i}`,
    columns: { speaker: `s${i % 2}` },
    arrays: {
      features: randomFrames(rows, 3, i),
      phones: rowsOf(rows),
      text: rowsOf(i + 1, 10),
      vector: randomFrames(1, 2, i),
    },
  });
  const write = (lengths, options?, path = join(scratchFolder(), 'store')) =>
    writeStore(path, lengths.map(stored), options);

  test.each(['float32', 'float16'])(
    'in %s crop with their frame labels, and keep other arrays whole',
    async (dtype) => {
      const store = await write([5, 9, 2], { dtypes: { features: dtype } });
      const items = labelItems(
        storeItems(store.path, { arrays: ['features', 'phones', 'vector'], untimed: ['text'] }),
        'speaker',
      );
      const [{ arrays }] = await expectSameOnThreads(
        batchItems(cropItems(items, { length: 3, at: 'end' }), { size: 3, order: 'sequential' }),
      );
      expectClose(
        arrays.features.data.subarray(9, 18),
        randomFrames(9, 3, 1).data.subarray(18),
        dtype === 'float16' ? 2e-3 : 0,
      );
      expect(valuesOf(arrays.phones)).toEqual([2, 3, 4, 6, 7, 8, 0, 1, 0]);
      expect([valuesOf(arrays.text), valuesOf(arrays.textLengths)]).toEqual([
        [10, 0, 0, 10, 11, 0, 10, 11, 12],
        [1, 2, 3],
      ]);
      expect([arrays.vector.shape, valuesOf(arrays.speaker)]).toEqual([
        [3, 2],
        [0, 1, 0],
      ]);
    },
  );

  test('are copies, which a caller may change', async () => {
    const items = storeItems(await write([4]));
    (await items.get(0, 0)).arrays.features.data.fill(0);
    expect((await items.get(0, 0)).arrays.features.data).toEqual(randomFrames(4, 3, 0).data);
  });

  test('labels out of step with the frames are refused at once', async () => {
    const store = await write([1, 9]);
    expect(() => storeItems(store, { arrays: ['features', 'text'] })).toThrow(
      /item u1: "text" has 2 rows, but "features" has 9/,
    );
  });

  test('a state follows a moved store, and is refused by a changed one', async () => {
    const batchesOf = (store) => batchItems(storeItems(store), { size: 1 });
    const store = await write([3, 4]);
    const state = iterateBatches(batchesOf(store)).state();
    const moved = join(scratchFolder(), 'moved');
    cpSync(store.path, moved, { recursive: true });
    expect(await collect(iterateBatches(batchesOf(moved), { state }))).toHaveLength(2);
    const changed = await write([3, 5], {}, moved);
    expect(() => iterateBatches(batchesOf(changed), { state })).toThrow(/other data/);
  });
});

describe('items of a corpus', () => {
  const noise = (samples, seed) => randomFrames(samples, 1, seed).data.map((value) => value / 8);
  function folderOf(recordings) {
    const folder = join(scratchFolder(), 'audio');
    mkdirSync(folder);
    recordings.forEach(([sampleRate, count, samples], i) => {
      const channels = Array.from({ length: count }, (_, c) => noise(samples, 10 * i + c));
      writeFileSync(join(folder, `r${i}.wav`), encodeWav({ sampleRate, channels }));
    });
    return folder;
  }
  const monoItems = async () =>
    corpusItems(
      await readCorpus(
        folderOf([
          [8000, 1, 2400],
          [8000, 1, 900],
        ]),
      ),
    );

  test('are channels × samples, resampled, and padded in each channel', async () => {
    const folder = folderOf([
      [8000, 2, 300],
      [16_000, 2, 400],
    ]);
    const items = await corpusItems(await readCorpus(folder), { sampleRate: 8000, executor: threads });
    const [batch] = await expectSameOnThreads(
      batchItems(items, { size: 2, order: 'sequential', pad: 'wrap' }),
    );
    expect([batch.arrays.waveform.shape, valuesOf(batch.lengths)]).toEqual([
      [2, 2, 300],
      [300, 200],
    ]);
    const { channels } = await readAudio(join(folder, 'r1.wav'), { sampleRate: 8000 });
    expect([...batch.arrays.waveform.data.subarray(900)]).toEqual([
      ...channels[1],
      ...channels[1].subarray(0, 100),
    ]);
  });

  test('mixed rates and channel counts are refused by name, unless they are evened out', async () => {
    const corpus = await readCorpus(
      folderOf([
        [8000, 1, 300],
        [16_000, 2, 400],
      ]),
    );
    await expect(corpusItems(corpus)).rejects.toThrow(
      /r1.wav: It has 2 channels at 16,000 Hz, but the first item has 1 channel at 8,000 Hz/,
    );
    expect((await corpusItems(corpus, { sampleRate: 8000, channel: 'mix' })).arrays.waveform.shape).toEqual([
      1,
      'time',
    ]);
  });

  test('a crop equals that part of the whole, even in a segment that starts between two samples', async () => {
    const manifest = join(folderOf([[22_050, 1, 4000]]), 'list.csv');
    writeFileSync(manifest, 'id,path,start,end\na,r0.wav,0.01,0.03\n');
    for (const sampleRate of [undefined, 16_000]) {
      const items = await corpusItems(await readCorpus(manifest), { sampleRate });
      const whole = (await items.get(0, 0)).arrays.waveform.data;
      for (let start = 0; start + 50 <= whole.length; start += 3) {
        expectClose(
          (await items.get(0, 0, { start, end: start + 50 })).arrays.waveform.data,
          whole.subarray(start, start + 50),
          0,
        );
      }
    }
  });

  test('the fingerprint follows the audio and the noise folder, not where they are', async () => {
    const keyOf = async (samples, noiseSamples) => {
      const items = await corpusItems(await readCorpus(folderOf([[8000, 1, samples]])));
      return datasetFingerprint(
        augmentItems(items, { noise: { folder: folderOf([[8000, 1, noiseSamples]]) } }),
      );
    };
    const keys = [await keyOf(100, 50), await keyOf(100, 50), await keyOf(101, 50), await keyOf(100, 51)];
    expect(keys.map((key) => key === keys[0])).toEqual([true, true, false, false]);
  });

  test('noise is added at its ratio, anew each epoch', async () => {
    const clean = await monoItems();
    const noisy = augmentItems(clean, { noise: { snr: 10 } });
    const [signal, first, second] = await Promise.all(
      [clean.get(0, 0), noisy.get(0, 0), noisy.get(0, 1)].map(
        async (item) => (await item).arrays.waveform.data,
      ),
    );
    const power = (samples) => samples.reduce((sum, value) => sum + value ** 2, 0);
    expect(power(signal) / power(first.map((value, i) => value - signal[i]))).toBeCloseTo(10, 3);
    expect(first).not.toEqual(second);
  });

  test('features equal computeFeatures, with lengths known beforehand', async () => {
    const waves = await monoItems();
    const settings = featureSettings('kaldi-mfcc');
    const items = featureItems(waves, settings);
    const { features } = computeFeatures(
      { sampleRate: 8000, channels: [(await waves.get(0, 0)).arrays.waveform.data] },
      settings,
    );
    expect((await items.get(0, 0)).arrays).toEqual({ features: { shape: [28, 13], data: features.data } });
    expect([items.lengthAt(0), items.timing.firstCentre]).toEqual([28, 0.0125]);
  });

  test('a change of speed keeps within the bounds, and crops reach the new end', async () => {
    const items = featureItems(
      augmentItems(await monoItems(), { speed: { factor: [0.6, 1.4] }, reverb: {} }),
      featureSettings('kaldi-mfcc'),
    );
    const lengths = new Set();
    for (let epoch = 0; epoch < 12; epoch++) {
      const { shape, data } = (await items.get(0, epoch)).arrays.features;
      lengths.add(shape[0]);
      expect((await cropItems(items, { length: 2, at: 'end' }).get(0, epoch)).arrays.features.data).toEqual(
        data.slice(-26),
      );
    }
    expect(lengths.size).toBeGreaterThan(5);
    expect(Math.max(...lengths)).toBeLessThanOrEqual(items.lengthAt(0));
    await expectSameOnThreads(batchItems(cropItems(items, { length: 12 }), { size: 2 }));
  });

  test('3-D .npy files become image channels', async () => {
    const folder = scratchFolder();
    const data = Float32Array.from({ length: 12 }, (_, i) => i);
    writeFileSync(join(folder, 'a.npy'), Buffer.concat(encodeNpy({ shape: [2, 2, 3], data })));
    const items = await corpusItems(await readCorpus(folder, { timeAxis: 'last' }));
    const { features } = (
      await batchItems(items, { size: 1, layout: 'channels-first', channelAxis: 1 }).get(0, 0)
    ).arrays;
    expect([features.shape, valuesOf(features)]).toEqual([
      [1, 2, 3, 2],
      [0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11],
    ]);
  });
});
