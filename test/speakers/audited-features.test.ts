import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { files, installPlatform } from '../../src/core/platform.js';
import * as sonorant from '../../src/node/index.js';
import { auditedFeatures } from '../../src/speakers/training/audited-features.js';
import { COPIES } from '../../src/speakers/training/recipe.js';
import { scratchFolder } from '../support/scratch.js';

const folder = scratchFolder();
const work = { executor: sonorant.inlineExecutor, seed: 0 };
const speech = (voice, sampleRate) =>
  sonorant.synthesiseSpeech({ words: ['one', 'seven', 'three'], speaker: voice, sampleRate }).audio;

function write(name, audio) {
  writeFileSync(join(folder, name), sonorant.encodeWav(audio));
  return name;
}

function corpusOf(name, rows) {
  const lines = rows.map((row, i) => [`u${i}`, `s${i % 2}`, ...[0, 1, 2, 3].map((cell) => row[cell])].join());
  writeFileSync(join(folder, name), ['id,speaker,path,start,end,channel', ...lines].join('\n'));
  return sonorant.readCorpus(join(folder, name));
}

describe('features and an audit from one decoding', () => {
  let corpus, made, opened;
  beforeAll(async () => {
    const [a, b] = [speech(1, 22_050), speech(2, 22_050)].map(({ channels }) =>
      channels[0].subarray(0, 15_000),
    );
    const stereo = write('stereo.wav', { sampleRate: 22_050, channels: [a, b] });
    const loud = speech(3, 16_000).channels[0].map((sample) => Math.max(-1, Math.min(1, 30 * sample)));
    writeFileSync(join(folder, 'broken.wav'), 'not audio');
    corpus = await corpusOf('mixed.csv', [
      [write('plain.wav', speech(0, 16_000))],
      [stereo],
      [stereo, 0.1, 0.6, 1],
      [write('second.wav', { sampleRate: 22_050, channels: [b] }), 0.1, 0.6],
      [write('clipped.wav', { sampleRate: 16_000, channels: [loud] })],
      [write('silent.wav', { sampleRate: 16_000, channels: [new Float32Array(9000)] })],
      ['broken.wav'],
    ]);
    made = await auditedFeatures([{ name: 'train', corpus }], { ...work, cache: join(folder, 'cache') });
  });

  it('give the audit that decoding for it alone does', async () => {
    const audit = await sonorant.auditCorpus(corpus, { executor: work.executor });
    expect(made.audits[0]).toEqual(audit);
    // The resampled segment of one channel is recognised in another file, sample for sample.
    expect(
      [audit.duplicates, audit.silent, audit.clipped, audit.unreadable].map(({ count }) => count),
    ).toEqual([1, 1, 1, 1]);
  });

  it('give each branch and copy the features that extracting them alone does', async () => {
    for (const [i, { features: settings }] of made.recipes.entries()) {
      const options = {
        executor: work.executor,
        settings,
        skipBad: true,
        augment: { copies: 3, settings: COPIES },
      };
      const { store } = await sonorant.extractFeatures(corpus, join(folder, `alone-${i}`), options);
      const all = (from) =>
        Array.from({ length: from.length }, (_, item) => [
          from.idAt(item),
          Buffer.from(from.readFrames(item).data.buffer).toString('base64'),
        ]);
      expect(store.length).toBe(20);
      expect(all(made.features[0].stores[i])).toEqual(all(store));
    }
  });

  it('open a file once, whatever the branches and copies', async () => {
    const test = await corpusOf('once.csv', [[write('once.wav', speech(4, 16_000))]]);
    const rows = Array.from({ length: 24 }, (_, i) => ['plain.wav', i / 1000, 0.5]);
    // Too short a corpus is its own sample.
    const train = await corpusOf('long.csv', [
      [write('first.wav', speech(5, 16_000))],
      ...rows,
      ...rows.map(([path, start]) => [path, start, 0.4]),
    ]);
    const real = files();
    opened = [];
    installPlatform({ files: { ...real, open: (path) => (opened.push(path), real.open(path)) } });
    const withKeys = (name, corpus) => ({
      name,
      corpus,
      keys: Array.from({ length: corpus.table.length }, (_, row) => `${row}`),
    });
    await auditedFeatures([withKeys('train', train), withKeys('test', test)], {
      ...work,
      cache: join(folder, 'once'),
    }).finally(() => installPlatform({ files: real }));
    expect(
      ['first.wav', 'once.wav'].map((name) => opened.filter((path) => path.endsWith(name)).length),
    ).toEqual([1, 1]);
  });

  it("take the whole corpus's sample rate where a sample of it misleads", async () => {
    const narrow = speech(6, 8000).channels[0];
    const long = Float32Array.from({ length: 6 * 8000 }, (_, i) => narrow[i % narrow.length]);
    const rows = Array.from({ length: 48 }, (_, i) => ['plain.wav', i / 1000, 0.5]);
    const misleading = await corpusOf('misleading.csv', [
      [write('narrow.wav', { sampleRate: 8000, channels: [long] })],
      ...rows,
    ]);
    const options = { ...work, model: 'gmm', augment: false, cache: join(folder, 'misled') };
    const { recipes, features } = await auditedFeatures([{ name: 'train', corpus: misleading }], options);
    expect(recipes[0].features.sampleRate).toBe(8000);
    expect(features[0].stores[0].provenance.sets[0].settings).toEqual(recipes[0].features);
  });
});
