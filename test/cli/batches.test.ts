import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import {
  extractFeatures,
  featureSettings,
  loadScaler,
  readCorpus,
  storeItems,
} from '../../src/node/index.js';
import { readBatchSettings } from '../../src/data/loader/read-settings.js';
import { batchTar } from '../../src/data/loader/batch-tar.js';
import { writeSyntheticCorpus } from '../../src/corpus/writers/synthetic-corpus.js';
import { collect } from '../data/numbered-items.js';
import { CLI, sonorant, sonorantJson } from '../support/cli.js';
import { describeWith, python } from '../support/needs.js';
import { expectClose } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { samplesIn } from './tar-samples.js';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const written = (name, text) => (writeFileSync(at(name), text), at(name));
let store;

beforeAll(async () => {
  const manifest = writeSyntheticCorpus(folder, {
    speakers: 3,
    utterances: 3,
    wordsPerUtterance: 1,
    sampleRate: 8000,
  });
  ({ store } = await extractFeatures(await readCorpus(manifest), at('store'), { settings: 'kaldi-mfcc' }));
});

const tarOf = async (settings, source = at('store'), work = {}) =>
  Buffer.concat(await collect((await batchTar(source, settings, work)).chunks));
const samplesOf = async (...args) => samplesIn(await tarOf(...args));

/** A manifest of some of the corpus's rows. */
function subset(name, keep) {
  const [header, ...rows] = readFileSync(at('corpus.csv'), 'utf8').trim().split('\n');
  return written(name, [header, ...rows.filter(keep)].join('\n'));
}

describe('sonorant batches', () => {
  test("shards hold the store's items once between them, the same on any threads and on a pipe", async () => {
    const args = (shard, out) => [
      'batches',
      at('store'),
      '--batch-size',
      '4',
      '--epoch',
      '3',
      '--shard',
      shard,
      '--out',
      out,
    ];
    expect(sonorantJson([...args('0/2', at('0.tar')), '--threads', '2'])).toMatchObject({ batches: 2 });
    const piped = spawn(process.execPath, [CLI, ...args('1/2', '-'), '--threads', '1']);
    const tars = [readFileSync(at('0.tar')), Buffer.concat(await collect(piped.stdout))];
    for (const [i, tar] of tars.entries())
      expect(tar.equals(await tarOf({ batchSize: 4, epoch: 3, shard: `${i}/2` }))).toBe(true);
    const samples = (await Promise.all(tars.map(samplesIn))).flat();
    expect(samples.flatMap((sample) => sample.ids.map(store.indexOf)).sort()).toEqual([
      0, 1, 2, 3, 4, 5, 6, 7, 8,
    ]);
    for (const { ids, features, lengths } of samples) {
      ids.forEach((id, row) => {
        const { rows, data } = store.read(store.indexOf(id));
        const start = row * features.shape[1] * 13;
        expect(lengths.data[row]).toBe(rows);
        expectClose(features.data.subarray(start, start + data.length), data, 0);
      });
    }
  });

  test('an endless stream ends quietly when its reader leaves', async () => {
    const flags = ['--batch-size', '4', '--endless', '--threads', '1', '--out', '-'];
    // Naming the kernels keeps out the advice that a machine with no compiler gets.
    const env = { ...process.env, SONORANT_KERNELS: 'wasm' };
    const child = spawn(process.execPath, [CLI, 'batches', at('store'), ...flags], { env });
    await once(child.stdout, 'data');
    child.stdout.destroy();
    const [[code], complaints] = await Promise.all([once(child, 'exit'), collect(child.stderr)]);
    expect([code, complaints.join('')]).toEqual([0, '']);
  });

  test('flags override a file, whose paths are relative to it; a refusal writes nothing', async () => {
    subset('two.csv', (_, row) => row < 2);
    const config = written(
      'batches.yaml',
      'batchSize: 1\nsubset: two.csv\nlabels: speaker\ncrop: 9\nspecAugment:\n  timeWarp: 2\n',
    );
    const result = sonorantJson([
      'batches',
      at('store'),
      '--config',
      config,
      '--batch-size',
      '2',
      '--threads',
      '1',
      '--out',
      at('c.tar'),
    ]);
    expect(result).toMatchObject({ batches: 1, items: 2 });
    expect(result.labels.speaker).toHaveLength(3);
    expect((await samplesIn(readFileSync(at('c.tar'))))[0].features.shape).toEqual([2, 9, 13]);
    const { status, stderr } = sonorant([
      'batches',
      at('store'),
      '--by',
      'speaker',
      '--batch-size',
      '4',
      '--out',
      at('no.tar'),
    ]);
    expect([status, existsSync(at('no.tar'))]).toEqual([1, false]);
    expect(stderr).toMatch(/It has 3 items.*at most 3/);
    await expect(readBatchSettings(written('typo.yaml', 'batch_size: 3'))).rejects.toThrow(
      /typo.yaml.*batch_size/,
    );
  });
});

describe('its settings', () => {
  test("resume from any batch's batch.json", async () => {
    const settings = { batchSize: 2, crop: 10, epochs: 2, epoch: 1 };
    const whole = await samplesOf(settings);
    const resume = written('state.json', JSON.stringify(whole[3].batch));
    expect(await samplesOf({ ...settings, resume })).toEqual(whole.slice(4));
    await expect(tarOf({ ...settings, crop: 11, resume })).rejects.toThrow(/saved state/);
  });

  test('give a subset the label codes of the whole, and the scaler that training saved', async () => {
    const last = (await batchTar(at('store'), { batchSize: 1, labels: ['speaker'] })).summary.labels
      .speaker[2];
    const common = { batchSize: 9, labels: ['speaker'], layout: 'packed' };
    const [train] = await samplesOf({
      ...common,
      subset: subset('train.csv', (row) => !row.includes(`,${last},`)),
      scale: 'standard',
      saveScaler: at('scaler.json'),
    });
    const first = train.features.data.filter((_, i) => i % 13 === 0);
    expectClose(
      [first.reduce((a, b) => a + b), first.reduce((a, b) => a + b * b, 0)],
      [0, first.length],
      0.01,
    );
    const [dev] = await samplesOf({
      ...common,
      subset: subset('dev.csv', (row) => row.includes(`,${last},`)),
      scaler: at('scaler.json'),
    });
    expect([[...dev.speaker.data], dev.batch.classes]).toEqual([[2n, 2n, 2n], { speaker: 3 }]);
    const { offset, scale } = loadScaler(at('scaler.json'));
    expect(dev.features.data[0]).toBeCloseTo(
      (store.read(store.indexOf(dev.ids[0])).data[0] - offset[0]) / scale[0],
      5,
    );
  });

  test("label frames by the store's own timing, and cut sentences at a label", async () => {
    const id = store.idAt(0);
    const alignments = written('phones.ctm', `${id} 1 0.00 0.10 a\n${id} 1 0.10 0.05 b\n`);
    const settings = {
      batchSize: 2,
      order: 'sequential',
      alignments,
      skipUnaligned: true,
      labelEncoding: 'int32',
    };
    const [{ phones }] = await samplesOf(settings);
    // Kaldi's frame t is centred on 12.5 + 10 t milliseconds.
    expect([...phones.data.subarray(7, 16)]).toEqual([1, 1, 2, 2, 2, 2, 2, 0, 0]);
    const [{ ids }] = await samplesOf({ ...settings, sentences: 'phones=b', minSentence: 5 });
    expect(ids).toEqual([`${id}:0-9`, `${id}:9-${store.rowCount(0)}`]);
  });

  test.each([
    [{ maxFrames: 90, crop: 30 }, [3, 30, 13]],
    [
      { by: 'speaker', classes: 2, perClass: 2, crop: 5, layout: 'channels-last', minWidth: 16 },
      [4, 5, 16, 1],
    ],
    [{ batchSize: 7, left: 2, right: 1, margin: 2, singleFrames: true, steps: 1 }, [7, 52]],
    [{ batchSize: 5, weights: 'sample_rate', crop: 4, layout: 'flat' }, [5, 52]],
  ])('%j', async (settings, shape) => {
    expect((await samplesOf(settings))[0].features.shape).toEqual(shape);
  });

  test('take a corpus, for waveforms or for features of augmented audio', async () => {
    const [waves] = await samplesOf({ batchSize: 9, sampleRate: 4000, crop: 500 }, at('corpus.csv'));
    expect(waves.features.shape).toEqual([9, 1, 500]);
    const settings = { batchSize: 9, preset: 'kaldi-mfcc' };
    const [[stored], [fresh], [noisy]] = await Promise.all([
      samplesOf({ batchSize: 9 }),
      samplesOf(settings, at('corpus.csv')),
      samplesOf({ ...settings, augment: { noise: {} } }, at('corpus.csv')),
    ]);
    expectClose(fresh.features.data, stored.features.data, 0);
    expect(noisy.features.data[0]).not.toBe(stored.features.data[0]);
  });

  test('know the timing of features made at a stated rate', async () => {
    await extractFeatures(await readCorpus(at('corpus.csv')), at('whisper'), { settings: 'whisper' });
    expect(storeItems(at('whisper')).timing).toMatchObject({ frameShift: 0.01, firstCentre: 0 });
  });

  test.each([['cut down to speech', { settings: featureSettings('speaker', { speechOnly: true }) }]])(
    'refuse to label features that were %s',
    async (name, options) => {
      await extractFeatures(await readCorpus(subset('first.csv', (_, row) => row === 0)), at(name), options);
      const alignments = written('first.ctm', `${store.idAt(0)} 1 0.00 0.10 a\n`);
      await expect(tarOf({ batchSize: 1, alignments, frameRate: 100 }, at(name))).rejects.toThrow(name);
    },
  );

  test('may be written in a file as they are in flags', async () => {
    const settings = await readBatchSettings(
      written('lists.yaml', 'labels: speaker, label\naugment: [noise, gain]'),
    );
    expect(settings).toMatchObject({ labels: ['speaker', 'label'], augment: { noise: {}, gain: {} } });
  });

  test('take augmented copies with their originals only when asked', async () => {
    const augment = { copies: 1, settings: { gain: {} } };
    await extractFeatures(await readCorpus(at('corpus.csv')), at('copies'), {
      settings: 'kaldi-mfcc',
      augment,
    });
    const settings = { batchSize: 9, subset: subset('one.csv', (_, row) => row === 0) };
    const idsOf = async (withCopies) =>
      (await samplesOf({ ...settings, withCopies }, at('copies')))[0].ids.sort();
    const [id] = await idsOf(false);
    expect([await idsOf(false), await idsOf(true)]).toEqual([[id], [id, `${id}~1`]]);
  });

  test.each([
    [{}, /needs `batchSize`/],
    [{ batchSize: 2, shard: '2/2' }, /from 0 to N - 1/],
    [{ batchSize: 2, cropAt: 'end' }, /--crop-at does nothing alone/],
    [{ batchSize: 2, preset: 'kaldi-mfcc' }, /--preset is for a corpus/],
    [{ batchSize: 2, labels: ['song'] }, /no column "song"/],
    [{ batchSize: 2, weights: 'speaker' }, /weight of item/],
  ])('refuse %j', async (settings, message) => {
    await expect(batchTar(at('store'), settings)).rejects.toThrow(message);
  });
});

describeWith(['peers'], 'the tar', () => {
  test('is read by webdataset', async () => {
    const settings = { batchSize: 5, labels: ['speaker'], dtype: 'float64' };
    const path = written('peer.tar', await tarOf(settings));
    const seen = python(
      `import json, sys, webdataset
print(json.dumps([[s['ids.json'], s['features.npy'].shape, str(s['features.npy'].dtype), s['speaker.npy'].tolist(), int(s['mask.npy'].sum())]
  for s in webdataset.WebDataset(sys.argv[1], shardshuffle=False).decode()]))`,
      path,
    );
    expect(JSON.parse(seen)).toEqual(
      (await samplesOf(settings)).map(({ ids, features, speaker, lengths }) => [
        ids,
        features.shape,
        'float64',
        Array.from(speaker.data, Number),
        lengths.data.reduce((a, b) => a + b),
      ]),
    );
  });
});
