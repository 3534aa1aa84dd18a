import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { checked } from '../../src/core/arguments/checked.js';
import * as s from '../../src/node/index.js';
import { scratchFolder } from '../support/scratch.js';

const { audio } = s.synthesiseSpeech({ speaker: 0, words: s.SYNTHETIC_WORDS.slice(0, 6) });
const wav = s.encodeWav(audio);
const table = s.tableFromColumns({ id: [...'abcdefgh'], speaker: [...'ppqqrrss'] });
const frames = s.matrixFromRows([[0], [1], [5], [6]]);
const items = s.arrayItems({ y: [1, 2, 3] });

let printed;
beforeEach(() => {
  printed = [];
  vi.spyOn(console, 'warn').mockImplementation((text) => printed.push(text));
});
afterEach(() => vi.restoreAllMocks());

describe('an unknown option', () => {
  it('is printed once with the nearest name, and the call goes on', async () => {
    for (let i = 0; i < 2; i++) expect((await s.readAudio(wav, { samplerate: 8000 })).sampleRate).toBe(16000);
    await s.trainKMeans(frames, { components: 2, maxIterations: 2 });
    s.batchItems(items, { size: 2, shuffle: false });
    expect(printed).toEqual([
      'sonorant: readAudio: There is no option `samplerate`. Did you mean `sampleRate`?',
      'sonorant: trainKMeans: There is no option `maxIterations`. Did you mean `iterations`?',
      expect.stringMatching(
        /batchItems: There is no option `shuffle`\. Remove it, or use one of: .*\border\b/,
      ),
    ]);
  });

  it('goes to onEvent instead, with a code', async () => {
    const events = [];
    await s.trainKMeans(frames, { components: 2, tolerence: 0, onEvent: (event) => events.push(event) });
    expect(events[0]).toEqual({
      type: 'warning',
      code: 'unknown-option',
      message: expect.stringMatching(/`tolerance`/),
    });
    expect(printed).toEqual([]);
  });

  it('is found in nested settings, in a method, and where no options are taken', async () => {
    s.iterateBatches(s.batchItems(items, { size: 2 }), { shard: { index: 0, count: 1, cuont: 2 } });
    const reader = await s.openAudio(wav);
    reader.chunks({ strat: 1 });
    reader.close();
    s.resample(audio, 8000, { quality: 1 });
    expect(printed).toEqual([
      expect.stringMatching(/`shard\.cuont`\. Did you mean `shard\.count`/),
      expect.stringMatching(/chunks: .*`strat`\. Did you mean `start`/),
      expect.stringMatching(/Nothing reads argument 3\. Call resample\(audio, sampleRate\)/),
    ]);
  });

  it('is an error in a split or a decision, as is a bare number', () => {
    expect(() => s.splitRows(table, { groupBy: 'speaker' })).toThrow(/`groupBy`\. Did you mean `group`\?/);
    for (const options of [{ by: 'speaker' }, { column: 'speaker' }, { train: 0.8, dev: 0.1, test: 0.1 }])
      expect(() => s.splitRows(table, options)).toThrow(/no option/);
    const recogniser = s.loadStarterRecogniser();
    const speaker = s.enroll(recogniser, 'ann', [audio]);
    expect(() => s.verify(recogniser, speaker, audio, { falseAcceptanceRate: 0.001 })).toThrow(
      /Did you mean `falseAcceptRate`/,
    );
    expect(() => s.identify(recogniser, [speaker], audio, { far: 0.001 })).toThrow(/no option `far`/);
    expect(() => s.verify(recogniser, speaker, audio, 0.001)).toThrow(
      /`options` is the number 0\.001\. .*falseAcceptRate/,
    );
    expect(() => s.evaluateTrials({}, { treshold: 1 })).toThrow(/Did you mean `threshold`/);
  });
});

describe('a wrong type', () => {
  it('is named, with what to give', async () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'a.wav'), wav);
    const corpus = await s.readCorpus(folder);
    const trained = await s.trainGmm(frames, { components: 1 });
    expect(() => s.toMono('a.wav')).toThrow(
      'toMono: `audio` is the string "a.wav". Give Audio, such as `readAudio` returns.',
    );
    expect(() => s.toMono(s.readAudio(wav))).toThrow(/`audio` is a promise\. Put `await`/);
    expect(() => s.splitRows(corpus)).toThrow(/`table` is \{ .* \}\. Give its `table`\./);
    expect(() => s.gmmLogLikelihoods(trained, frames)).toThrow(/Give its `model`/);
    expect(() => s.batchItems(items)).toThrow(/`options` is missing\. .*size/);
    expect(() => s.batchItems(corpus, { size: 2 })).toThrow(/Give Items, such as `storeItems` returns/);
    expect(() => s.enroll(s.loadStarterRecogniser(), 'ann', ['a.wav'])).toThrow(
      /`recordings\[0\]` is the string .*`readAudio`/,
    );
    expect(() => s.splitRows(table, { shuffle: 'false' })).toThrow(
      /`options\.shuffle` is the string .*true or false/,
    );
    await expect(s.trainGmm(frames, { components: 1, executor: 4 })).rejects.toThrow(
      /`threadExecutor` returns/,
    );
  });

  it('that lies deep in the data is found once the call has failed', () => {
    expect(() => s.matrixFromRows([[1], null])).toThrow(/`rows\[1\]` is null/);
    expect(() => s.columnTexts({ length: 2 }, 'id')).toThrow(/`table\.columns` is missing/);
  });

  it("is not blamed for a fault that is not the arguments'", () => {
    const fault = new TypeError('planted');
    const failing = checked(
      'failing',
      () => {
        throw fault;
      },
      { parameters: { count: 'number' } },
    );
    expect(() => failing(1)).toThrow(fault);
  });
});

describe('a program that works', () => {
  it('may pass work options, results, absent options and loose types, in silence', async () => {
    const work = { executor: s.inlineExecutor, signal: new AbortController().signal, onEvent: undefined };
    const plain = s.splitRows(table, { group: 'speaker' });
    expect(s.splitRows(table, { group: 'speaker', ...work, other: undefined })).toEqual(plain);
    const timing = s.frameTiming(s.featureSettings('kaldi-mfcc'), 16000);
    expect(s.frameLabels([{ start: 0, end: 1, label: 'a' }], 2, timing)).toEqual(['a', 'a']);
    expect(await Promise.all([wav, wav].map(s.openAudio))).toHaveLength(2);
    const start = (await s.trainKMeans(frames, { components: 2, signal: null, checkpoints: undefined }))
      .model;
    await s.trainKMeans({ ...frames, note: 'mine' }, { start: { ...start, note: 'mine' } });
    expect(s.dtwCost({ rows: 1, cols: 1, data: [1] }, frames, { distance: 'euclidean' }).cost).toBe(10);
    expect(printed).toEqual([]);
  });

  it('may pass the options of a like function to a strict one, with a warning', () => {
    expect(s.splitRows(table, { group: 'speaker', audio: false })).toEqual(
      s.splitRows(table, { group: 'speaker' }),
    );
    expect(printed).toEqual([expect.stringMatching(/no option `audio`/)]);
  });
});
