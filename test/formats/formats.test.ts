// Files that a release wrote have to keep their meaning. If this fails, mend the reader and leave the files.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import * as sonorant from '../../src/node/index.js';
import { intactFiles, readSplitRecord } from '../../src/data/splits/split-record.js';
import { nearly } from '../support/nearly.js';
import { scratchFolder } from '../support/scratch.js';
import { usesIn } from './uses.js';

const FIXTURES = fileURLToPath(new URL('../fixtures/formats', import.meta.url));

describe.each(readdirSync(FIXTURES))('the files of %s', (release) => {
  const at = (...names: string[]) => join(FIXTURES, release, ...names);
  const readJson = (name: string) => JSON.parse(readFileSync(at(name), 'utf8'));
  const answers = readJson('answers.json');
  let uses;
  beforeAll(async () => {
    uses = await usesIn(at());
  });

  it.each(Object.keys(answers))('%s gives what it did before it was saved', async (name) => {
    const { open, use } = uses[name];
    expect(await use(await open(at(name)))).toEqual(nearly(answers[name]));
  });

  it.each(['features', 'statistics', 'embeddings', 'word-pairs'])(
    '%s matches its checksums',
    async (name) => {
      expect(await sonorant.checkStore(at(name))).toMatchObject({ ok: true, damaged: [] });
    },
  );

  it("a store's settings still give its features", async () => {
    const store = sonorant.openStore(at('features'));
    const audio = await sonorant.readAudio(at('speech.wav'));
    const { features, speech } = sonorant.computeFeatures(audio, sonorant.storeFeatureSettings(store));
    const stored = store.readFrames(1);
    expect([stored.rows, stored.cols]).toEqual([features.rows, features.cols]);
    // float16 keeps 11 bits.
    expect(
      features.data.filter((value, i) => Math.abs(stored.data[i] - value) > 0.01 + Math.abs(value) / 2048),
    ).toHaveLength(0);
    expect(store.read(1, { array: 'speech' }).data).toEqual(speech);
  });

  it('split.json vouches for its files', () => {
    const record = readSplitRecord(at('splits'));
    expect(record.result.splits.map(({ utterances }) => utterances)).toEqual([8, 4, 4]);
    expect(intactFiles(at('splits'), record).sort()).toEqual([
      'dev.csv',
      'labels.json',
      'test.csv',
      'train.csv',
    ]);
  });

  it('metrics.json means what evaluating its scores does', async () => {
    const metrics = readJson('metrics.json');
    const trials = sonorant.labelScores(
      sonorant.readScores(at('scores.txt')),
      await sonorant.readCorpus(at('test.csv')),
    );
    const { eerInterval, ...figures } = sonorant.evaluateTrials(trials, {
      threshold: metrics.atThreshold.threshold,
    });
    // From 0.2 each trial has a threshold of its own, and `atThreshold` counts their decisions.
    if (release !== '0.1.0') delete figures.atThreshold;
    expect(metrics).toMatchObject({ format: 'sonorant-metrics', version: 1, ...nearly(figures) });
    expect(metrics.eerInterval.speakers).toBe(eerInterval.speakers);
  });

  it.each([
    ['features', 'store.json', sonorant.openStore],
    ['splits', 'split.json', readSplitRecord],
    ['splits/labels.json', '', sonorant.loadLabelVocabulary],
    ['scaler.json', '', sonorant.loadScaler],
    ['characters.json', '', sonorant.loadCharacterVocabulary],
    ['tts-setup.json', '', sonorant.loadTtsSetup],
    ['gmm.safetensors', '', sonorant.loadModel],
    ['speakers.safetensors', '', sonorant.loadSpeakers],
  ])('%s is refused once it claims a later version', (name, inside, open) => {
    const copy = join(scratchFolder(), 'copy');
    cpSync(at(name), copy, { recursive: true });
    const text = readFileSync(join(copy, inside), 'latin1');
    writeFileSync(
      join(copy, inside),
      text.replace(/("version": ?"?)\d/, (_, key) => `${key}9`),
      'latin1',
    );
    expect(() => open(copy)).toThrow(/format version 9.*Upgrade/);
  });
});
