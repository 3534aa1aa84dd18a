import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { encodeNpy } from '../../src/core/io/npy.js';
import { writeSyntheticCorpus } from '../../src/corpus/writers/synthetic-corpus.js';
import { batchTar } from '../../src/data/loader/batch-tar.js';
import { readBatchSettings } from '../../src/data/loader/read-settings.js';
import { realignSaved } from '../../src/data/loader/realign-saved.js';
import * as s from '../../src/node/index.js';
import { collect } from '../data/numbered-items.js';
import { sonorant, sonorantJson } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { samplesIn } from './tar-samples.js';

const cwd = scratchFolder();
const at = (...names) => join(cwd, ...names);
const written = (name, text) => (writeFileSync(at(name), text), at(name));
const work = { executor: s.inlineExecutor };
let corpus, words, warnings;

beforeAll(async () => {
  const options = { speakers: 3, utterances: 4, wordsPerUtterance: 2, sampleRate: 8000 };
  corpus = await s.readCorpus(writeSyntheticCorpus(cwd, options));
  words = s.storeItems(
    (await s.extractFeatures(corpus, at('store'), { settings: 'kaldi-mfcc', ...work })).store,
  );
});

async function samplesOf(source, settings) {
  warnings = [];
  const onEvent = (event) => event.type === 'warning' && warnings.push(event.message);
  const { chunks } = await batchTar(at(source), settings, { ...work, onEvent });
  return samplesIn(Buffer.concat(await collect(chunks)));
}

/** Every array of every batch, under its name in lower case. */
async function expectBatches(samples, batches, main = 'features') {
  expect(samples).toHaveLength(batches.length);
  for (const [index, sample] of samples.entries()) {
    const { ids, arrays, lengths, mask } = await batches.get(index, 0);
    const named = Object.entries(arrays).map(([name, tensor]) => [
      name === main ? 'features' : name.toLowerCase(),
      tensor,
    ]);
    const bytes = (files) =>
      Object.entries(files)
        .map(([name, file]) => [name, file.shape, String(file.data ?? file)])
        .sort();
    expect(bytes(sample).filter(([name]) => name !== 'batch' && name !== 'texts')).toEqual(
      bytes({ ...Object.fromEntries(named), ids, lengths, mask }),
    );
  }
}

describe("the command gives the library's", () => {
  test.each([
    [{ pairs: 'speaker', partners: 2 }, (items) => s.labelPairs(items, { label: 'speaker', partners: 2 })],
    [{ pairs: 'label', secondLabel: 'speaker', tooFew: 'skip' }, undefined],
    [{ triplets: 'label', seed: 3 }, (items) => s.labelTriplets(items, { seed: 3 })],
  ])('%j', async (settings, pair) => {
    // Two labels need an item with the anchor's label and speaker, so each item is cut in two.
    const tokens = pair
      ? undefined
      : written(
          'halves.item',
          [
            '#file onset offset #half',
            ...corpusIds().flatMap((id) => [`${id} 0 0.1 a`, `${id} 0.1 0.2 b`]),
          ].join('\n'),
        );
    const items = pair
      ? pair(words)
      : s.labelPairs(await s.readTokens(words, tokens), { secondLabel: 'speaker' });
    await expectBatches(
      await samplesOf('store', { batchSize: 9, tokens, ...settings }),
      s.batchItems(items, { size: 9, seed: settings.seed }),
    );
  });
  const corpusIds = () => s.columnTexts(corpus.table, 'id');

  test('pairs of frames by their phones', async () => {
    const alignments = written(
      'phones.ctm',
      corpusIds()
        .map((id) => `${id} 1 0 0.1 a\n${id} 1 0.1 0.1 b\n`)
        .join(''),
    );
    const labelled = s.frameLabelItems(words, await s.readAlignments(alignments), { encoding: 'int64' });
    const frames = s.frameItems(s.contextItems(labelled, { left: 1 }));
    const samples = await samplesOf('store', {
      batchSize: 500,
      alignments,
      left: 1,
      singleFrames: true,
      pairs: 'phones',
    });
    await expectBatches(samples, s.batchItems(s.labelPairs(frames, { label: 'phones' }), { size: 500 }));
  });

  test('pairs that were aligned elsewhere', async () => {
    const rows = (...values) => s.matrixFromRows(values.map((value) => [value]));
    const y = { rows: 3, cols: 1, data: Int32Array.of(1, 0, 1) };
    await s.writeStore(at('aligned'), [{ id: 'a', arrays: { x1: rows(1, 2, 3), x2: rows(4, 5, 6), y } }]);
    const [sample] = await samplesOf('aligned', { alignedPairs: true, batchSize: 1, left: 1, margin: 1 });
    expect(['x1', 'x2', 'y'].map((name) => [...sample[name].data])).toEqual([[1, 2], [4, 5], [0]]);
  });

  test('text-to-speech batches, and prompts by their saved setup', async () => {
    const settings = s.featureSettings('tacotron', {
      sampleRate: 8000,
      bands: 8,
      highFrequency: 4000,
      fftSize: 512,
    });
    const { store } = await s.extractFeatures(corpus, at('spectra'), { settings, ...work });
    const items = s.ttsItems(store, { lowercase: true });
    const setup = await s.fitTtsSetup(items, { settings, ...work });
    const expected = s.ttsBatches(items, setup, { size: 5, reduction: 3 });
    const common = { tts: true, batchSize: 5, reduction: 3 };
    await expectBatches(
      await samplesOf('spectra', { ...common, lowercase: true, saveTtsSetup: at('tts.json') }),
      expected,
    );
    expect(s.loadTtsSetup(at('tts.json'))).toEqual(setup);
    const fresh = { preset: 'tacotron', sampleRate: 8000, bands: 8, highFrequency: 4000, fftSize: 512 };
    await expectBatches(
      await samplesOf('corpus.csv', { ...common, ...fresh, ttsSetup: at('tts.json') }),
      expected,
    );

    written('prompts.txt', 'One\n\n two one\n');
    const [{ texts, text, mask }] = await samplesOf('prompts.txt', {
      prompts: true,
      ttsSetup: at('tts.json'),
      promptLength: 4,
    });
    expect([texts, text.shape, mask.data.join('')]).toEqual([['one', 'two '], [2, 4], '11101111']);
    await expect(samplesOf('store', common)).rejects.toThrow(/no linear spectrum/);
  });

  test('text-to-speech batches of a padded data set', async () => {
    mkdirSync(at('padded'));
    const spectra = { shape: [2, 3, 1], data: Float32Array.of(1, 2, 3, 4, 5, 0) };
    const counts = (...values) => ({ shape: [2], data: Int32Array.from(values) });
    const texts = { shape: [2, 2], data: Int32Array.of(1, 2, 2, 0) };
    for (const [name, tensor] of Object.entries({
      texts,
      text_lens: counts(2, 1),
      stfts: spectra,
      mels: spectra,
      speech_lens: counts(3, 2),
    }))
      written(`padded/${name}.npy`, Buffer.concat(encodeNpy(tensor)));
    written('padded/vocab.json', '["_", "a", "b"]');
    const [sample] = await samplesOf('padded', { tts: true, batchSize: 2, order: 'sequential' });
    expect([sample.texts, [...sample.stop.data]]).toEqual([
      ['ab', 'b'],
      [0, 0, 1, 0, 1, 1],
    ]);
  });
});

describe('transcripts', () => {
  test.each([
    ['characters', [' ', 'a', 'b', 'é'], [2, 3, 1, 4, 3, 0, 0, 0], [4, 1]],
    ['words', ['ab', 'b', 'é'], [1, 3, 2, 0], [2, 1]],
  ])('as %s keep code 0 for padding', async (textUnits, units, codes, lengths) => {
    const [first, second] = s.columnTexts(corpus.table, 'path');
    written('said.csv', `id,path,text\na,${first},AB  e\u0301\nb,${second},b\n`);
    const settings = { transcripts: 'text', textUnits, lowercase: true, batchSize: 2, order: 'sequential' };
    const [sample] = await samplesOf('said.csv', { ...settings, saveVocabularies: at(textUnits) });
    expect([[...sample.text.data], [...sample.textlengths.data], sample.texts]).toEqual([
      codes,
      lengths,
      ['ab é', 'b'],
    ]);
    expect(s.loadCharacterVocabulary(at(textUnits, 'text.json')).labels).toEqual(['', ...units]);
    const reused = {
      transcripts: 'text',
      textUnits,
      batchSize: 2,
      textVocabulary: at(textUnits, 'text.json'),
    };
    await expect(samplesOf('store', reused)).rejects.toThrow(/item u\d+: The vocabulary lacks/);
  });

  test('are suggested to whoever makes sentences classes', async () => {
    await samplesOf('store', { batchSize: 12, labels: ['text'] });
    expect(warnings).toEqual([expect.stringContaining('`transcripts`')]);
  });
});

describe('label codes', () => {
  const codesOf = async (source, settings) => {
    const [sample] = await samplesOf(source, { batchSize: 12, crop: 5, ...settings });
    return Object.fromEntries(sample.ids.map((id, row) => [id, sample[settings.labels[0]].data[row]]));
  };

  test('are the same in every split, whichever classes it lacks', async () => {
    await s.splitCorpus(corpus, at('by-label'), { group: 'label', ratios: [0.5, 0.25, 0.25], audio: false });
    await s.splitCorpus(corpus, at('folds'), { group: 'speaker', folds: 3, audio: false });
    for (const [column, parts] of [
      ['label', ['by-label/train', 'by-label/dev', 'by-label/test']],
      ['speaker', ['folds/fold-1/test', 'folds/fold-2/test', 'folds/fold-3/test']],
    ]) {
      const found = {};
      for (const part of parts) Object.assign(found, await codesOf(`${part}.csv`, { labels: [column] }));
      expect(found).toEqual(await codesOf('store', { labels: [column] }));
    }
    const classesOf = async (source) =>
      (await samplesOf(source, { batchSize: 12, transcripts: 'text' }))[0].batch.classes;
    expect(await classesOf('by-label/test.csv')).toEqual(await classesOf('store'));
  });

  test('need no row in dev, and a split that has gone is named', async () => {
    await s.splitCorpus(corpus, at('no-dev'), { group: 'label', ratios: [0.75, 0, 0.25], audio: false });
    const settings = { labels: ['id'], subset: at('no-dev/test.csv') };
    await codesOf('store', settings);
    expect(warnings).toEqual([]);
    rmSync(at('no-dev/train.csv'));
    await codesOf('store', settings);
    expect(warnings).toEqual([expect.stringContaining('train.csv cannot be read')]);
  });

  test('follow a labels.json with no split.json, and a store of one split says that they may differ', async () => {
    const test = await s.readCorpus(at('by-label/test.csv'));
    const [label] = s.columnTexts(test.table, 'label');
    mkdirSync(at('own'));
    copyFileSync(at('by-label/test.csv'), at('own/test.csv'));
    written('own/labels.json', JSON.stringify(['x', 'y', label]));
    expect(Object.values(await codesOf('own/test.csv', { labels: ['label'] }))).toEqual([2n, 2n, 2n]);

    await s.extractFeatures(test, at('test.store'), { settings: 'kaldi-mfcc', ...work });
    await codesOf('test.store', { labels: ['label'] });
    expect(warnings).toEqual([expect.stringContaining('may differ from those of training')]);
    const subset = at('by-label/test.csv');
    expect(await codesOf('test.store', { labels: ['label'], subset })).toEqual(
      await codesOf('store', { labels: ['label'], subset }),
    );
  });
});

test('feature flags, and the same keys in a file, mean what they do to `features`', async () => {
  const flags =
    '--preset kaldi-mfcc --cepstra 7 --deltas 1 --no-energy --dither 1 --seed 5 --sample-rate 4000 --threads 1';
  sonorantJson(`features corpus.csv ${flags} --out changed`.split(' '), { cwd });
  sonorantJson(`batches corpus.csv ${flags} --batch-size 12 --out fresh.tar`.split(' '), { cwd });
  const file = written(
    'changes.yaml',
    'preset: kaldi-mfcc\ncepstra: 7\ndeltas: 1\nenergy: false\ndither: 1\nseed: 5\nsampleRate: 4000',
  );
  const expected = s.batchItems(s.storeItems(at('changed')), { size: 12, seed: 5 });
  await expectBatches(await samplesIn(readFileSync(at('fresh.tar'))), expected);
  await expectBatches(
    await samplesOf('corpus.csv', { ...(await readBatchSettings(file)), batchSize: 12 }),
    expected,
  );
});

describe('word pairs', () => {
  const context = { left: 1, right: 2 };
  const settings = { batchSize: 6, different: 2, differentWarp: 'stretch', scale: 'standard', ...context };
  const embed = ({ rows, cols, data }) => ({
    rows,
    cols: 2,
    data: Float32Array.from({ length: 2 * rows }, (_, i) => data[(i >> 1) * cols + 14 + (i % 2)]),
  });
  let tokens;

  async function libraryBatches(path) {
    const pairs = await s.openWordPairs(at(path), tokens);
    const scaler = await s.fitScaler(s.pairedTokens(pairs), work);
    return {
      pairs,
      scaler,
      batches: s.batchWordPairs(pairs, { size: 6, different: 2, differentWarp: 'stretch', scaler, context }),
    };
  }

  test('find their tokens by themselves, also after a move', async () => {
    mkdirSync(at('before'));
    written('before/some.txt', s.columnTexts(corpus.table, 'id').slice(1).join('\n'));
    tokens = s.subsetItems(words, await s.readItemList(at('before/some.txt')));
    sonorantJson(
      'pairs store --subset before/some.txt --margin 1 --out before/pairs --threads 1'.split(' '),
      { cwd },
    );
    const { batches } = await libraryBatches('before/pairs');
    await expectBatches(await samplesOf('before/pairs', settings), batches);
    renameSync(at('before'), at('after'));
    await expectBatches(
      await samplesOf('after/pairs', settings),
      (await libraryBatches('after/pairs')).batches,
    );
  });

  test('are re-aligned on embeddings of the exported tokens, as the library re-aligns them', async () => {
    const exported = (await samplesOf('after/pairs', { ...settings, pairedTokens: true })).flatMap(
      ({ ids, features, lengths }) => {
        const [, frames, cols] = features.shape;
        return ids.map((id, row) => ({
          id,
          arrays: {
            features: embed({
              rows: lengths.data[row],
              cols,
              data: features.data.subarray(row * frames * cols),
            }),
          },
        }));
      },
    );
    await s.exportStore(await s.writeStore(at('embeddings'), exported), at('embeddings.npz'));
    const { pairs, scaler } = await libraryBatches('after/pairs');
    const paths = (some) => Array.from({ length: some.length }, (_, pair) => s.wordPairAlignment(some, pair));
    const expected = paths(
      await s.realignWordPairs(pairs, embed, { scaler, context, out: at('expected'), ...work }),
    );
    expect(expected).not.toEqual(paths(pairs));

    const result = sonorantJson(
      'pairs after/pairs --embeddings embeddings.npz --out after/pairs --threads 1'.split(' '),
      { cwd },
    );
    expect([result.realignments, existsSync(at('after/.pairs.sonorant-imported'))]).toEqual([1, false]);
    expect(paths((await libraryBatches('after/pairs')).pairs)).toEqual(expected);

    await s.writeStore(at('few'), exported.slice(1));
    await expect(realignSaved(at('after/pairs'), at('few'), { out: at('none'), ...work })).rejects.toThrow(
      `no embedding of "${exported[0].id}"`,
    );
    // Whole tokens lose their margins, so the features themselves give the first paths again.
    const again = await realignSaved(at('after/pairs'), at('store'), { out: at('again'), ...work });
    expect(paths(again)).toEqual(paths(await s.alignWordPairs(tokens, at('first'), { margin: 1, ...work })));
  });

  test('that the library saved need their features named', async () => {
    rmSync(at('again/tokens.json'));
    expect(sonorant('batches again --batch-size 2 --out x.tar'.split(' '), { cwd }).stderr).toMatch(
      /do not say where.*--word-pairs/,
    );
    const named = { ...settings, wordPairs: at('again'), subset: at('after/some.txt') };
    await expectBatches(await samplesOf('store', named), (await libraryBatches('again')).batches);
    await expect(samplesOf('store', { ...named, subset: undefined })).rejects.toThrow(/other tokens/);
    await expect(samplesOf('store', { ...named, crop: 3 })).rejects.toThrow(
      '--crop does not apply to --word-pairs',
    );
  });
});

test.each([
  ['store', { transcripts: 'text', crop: 5 }, '--transcripts and --crop do not go together'],
  ['store', { pairs: 'label', labels: ['speaker'] }, '--pairs and --labels do not go together'],
  ['store', { different: 2 }, '--different does nothing alone'],
  ['store', { bands: 3 }, '--bands is for a corpus'],
  ['corpus.csv', { bands: 3 }, 'Add --preset'],
  ['corpus.csv', { preset: 'kaldi-mfcc', normalise: 'speaker' }, 'cannot be normalised by speaker'],
])('%s with %j is refused', async (source, settings, message) => {
  await expect(samplesOf(source, { batchSize: 2, ...settings })).rejects.toThrow(message);
});
