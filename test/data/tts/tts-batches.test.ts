import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodeFloat16 } from '../../../src/core/arrays/float16.js';
import { encodeNpy } from '../../../src/core/io/npy.js';
import * as sonorant from '../../../src/node/index.js';
import { inlineExecutor } from '../../../src/core/work/executor.js';
import { describeWith, python, shared } from '../../support/needs.js';
import { scratchFolder } from '../../support/scratch.js';

const { fitTtsSetup, loadTtsSetup, openPaddedTtsItems, promptBatches, saveTtsSetup, ttsBatches, ttsItems } =
  sonorant;

// Over these six frames, mel has mean 3 and deviation 2, and linear is (mel, 10 × mel).
const MELS = [[1, 5, 1, 5, 1], [5]];
const linearOf = (mel: number[]) => mel.flatMap((value) => [value, 10 * value]);
const inOrder = { size: 2, order: 'sequential' } as const;

function storeOf(texts = ['ab', 'bab']) {
  const items = MELS.map((mel, i) => ({
    id: String(i),
    arrays: {
      features: { rows: mel.length, cols: 1, data: Float32Array.from(mel) },
      linear: { rows: mel.length, cols: 2, data: Float32Array.from(linearOf(mel)) },
    },
    columns: { text: texts[i], speaker: ['zoe', 'al'][i] },
  }));
  return sonorant.writeStore(scratchFolder(), items);
}

function paddedFolder(changes = {}) {
  const folder = scratchFolder();
  const mels = MELS.flatMap((mel) => [...mel, ...Array(7 - mel.length).fill(-99)]);
  const fields = {
    texts: encodeNpy({ shape: [2, 4], data: Int32Array.of(1, 2, 0, 0, 2, 1, 2, 0) }),
    text_lens: encodeNpy({ shape: [2], data: BigInt64Array.of(2n, 3n) }),
    stfts: encodeNpy({ shape: [2, 7, 2], data: encodeFloat16(linearOf(mels)) }, 'float16'),
    mels: encodeNpy({ shape: [2, 7, 1], data: Float64Array.from(mels) }),
    speech_lens: encodeNpy({ shape: [2], data: Int32Array.of(5, 1) }),
    speakers: encodeNpy({ shape: [2, 1], data: Uint8Array.of(1, 0) }),
    ...changes,
  };
  for (const [name, parts] of Object.entries(fields))
    writeFileSync(join(folder, `${name}.npy`), Buffer.concat(parts));
  return folder;
}

const plain = ({ arrays }) =>
  Object.fromEntries(
    Object.entries(arrays).map(([name, { data }]) => [
      name,
      Array.from(data, (value) => Math.round(value * 1e5) / 1e5),
    ]),
  );

test.each([
  ['a store', async () => ttsItems(await storeOf())],
  ['a padded data set', async () => openPaddedTtsItems(paddedFolder())],
])('%s gives text, normalised spectra, lengths, stop targets and speakers', async (_, open) => {
  const items = await open();
  const setup = await fitTtsSetup(items, { executor: inlineExecutor });
  const batch = await ttsBatches(items, setup, { ...inOrder, reduction: 2 }).get(0, 0);
  const mel = [-1, 1, -1, 1, -1, 0, 1, 0, 0, 0, 0, 0];
  expect(plain(batch)).toEqual({
    text: [1, 2, 0, 2, 1, 2],
    textLengths: [2, 3],
    mel,
    linear: mel.flatMap((value) => [value, value]),
    speechLengths: [5, 1],
    stop: [0, 0, 1, 1, 1, 1],
    speaker: [1, 0],
  });
  expect([batch.speakerCount, batch.arrays.linear.shape]).toEqual([2, [2, 6, 2]]);
  expect([
    ...sonorant.unscaleFrames(sonorant.unpadFrames(batch.arrays.linear, 1, 1), setup.linear).data,
  ]).toEqual([5, 50]);

  const padded = await ttsBatches(items, setup, { ...inOrder, paddedTargets: true }).get(0, 0);
  expect(plain(padded)).toMatchObject({ speechLengths: [5, 5], mel: [-1, 1, -1, 1, -1, 1, 1, 1, 1, 1] });
  expect([...padded.lengths.data]).toEqual([5, 1]);
});

test('a saved setup serves other items, unless their vocabularies differ', async () => {
  const path = join(scratchFolder(), 'setup.json');
  const setup = await fitTtsSetup(ttsItems(await storeOf()), {
    settings: sonorant.featureSettings('tacotron'),
    executor: inlineExecutor,
  });
  saveTtsSetup(path, setup);
  expect(loadTtsSetup(path)).toEqual(setup);
  const other = await storeOf(['b', 'bb']);
  expect(plain(await ttsBatches(ttsItems(other, loadTtsSetup(path)), setup, inOrder).get(0, 0)).text).toEqual(
    [2, 0, 2, 2],
  );
  expect(() => ttsBatches(ttsItems(other), setup, inOrder)).toThrow('number their characters differently');
  await expect(storeOf(['a', 'c']).then((store) => ttsItems(store, setup))).rejects.toThrow(
    'item 1: The vocabulary lacks "c"',
  );
  await expect(storeOf([' ', 'a']).then(ttsItems)).rejects.toThrow('item 0: It has no text');
});

test('a padded data set needs a vocabulary for prompts, and files that agree', async () => {
  const folder = paddedFolder();
  const charactersIn = async () =>
    (await fitTtsSetup(openPaddedTtsItems(folder), { executor: inlineExecutor })).characters;
  await expect(charactersIn().then((characters) => promptBatches(['ba'], characters))).rejects.toThrow(
    'meta.pkl',
  );
  writeFileSync(join(folder, 'vocab.json'), '{"0": "<pad>", "1": "a", "2": "b"}');
  expect([...promptBatches(['ba'], await charactersIn(), { length: 3 }).get(0).text.data]).toEqual([2, 1, 0]);
  writeFileSync(join(folder, 'vocab.json'), '["<pad>", "a"]');
  expect(() => openPaddedTtsItems(folder)).toThrow('texts.npy, item 0: The value 2');
  const lengths = (...values: number[]) => ({
    speech_lens: encodeNpy({ shape: [values.length], data: Int32Array.from(values) }),
  });
  expect(() => openPaddedTtsItems(paddedFolder(lengths(5, 8)))).toThrow(
    'speech_lens.npy, item 1: The value 8',
  );
  expect(() => openPaddedTtsItems(paddedFolder(lengths(5)))).toThrow(
    'Its shape is (1), where (2) is expected',
  );
});

test('a thread notices that a padded data set was rewritten', async () => {
  const [executor, folder] = [sonorant.threadExecutor(2), paddedFolder()];
  const setup = await fitTtsSetup(openPaddedTtsItems(folder), { executor: inlineExecutor });
  for (const lengths of [
    [2, 3],
    [1, 2],
  ]) {
    const parts = encodeNpy({ shape: [2], data: Int32Array.from(lengths) });
    writeFileSync(join(folder, 'text_lens.npy'), Buffer.concat(parts));
    const batches = ttsBatches(openPaddedTtsItems(folder), setup, { ...inOrder, size: 1 });
    const found: unknown[] = [];
    for await (const batch of sonorant.iterateBatches(batches, { executor }))
      found.push(plain(batch).textLengths);
    expect(found.flat()).toEqual(lengths);
  }
  await executor.close();
});

test('threads give the same batches', async () => {
  const executor = sonorant.threadExecutor(2);
  for (const items of [ttsItems(await storeOf()), openPaddedTtsItems(paddedFolder())]) {
    const batches = ttsBatches(items, await fitTtsSetup(items, { executor }), { size: 1, reduction: 3 });
    const found: unknown[] = [];
    for await (const batch of sonorant.iterateBatches(batches, { executor })) found.push(batch);
    expect(found).toEqual([await batches.get(0, 0), await batches.get(1, 0)]);
  }
  await executor.close();
});

describeWith(['peers'], 'meta.pkl', () => {
  test('the documented line converts it', () => {
    const folder = scratchFolder();
    const line = /python -c "(.*)"/.exec(readFileSync('docs/text-to-speech.md', 'utf8'))?.[1];
    python(
      `import os, sys, pickle; os.chdir(sys.argv[1])\nwith open('meta.pkl', 'wb') as f: pickle.dump({'vocab': {0: '<pad>', 1: 'é'}, 'r': 2}, f)\n${line}`,
      folder,
    );
    expect(sonorant.loadCharacterVocabulary(join(folder, 'vocab.json')).labels).toEqual(['<pad>', 'é']);
  });
});

describeWith(['shared'], 'the LJSpeech example', () => {
  test('rebuilds audio with the spectrum of the recording, and draws its alignment', async () => {
    const out = scratchFolder();
    const args = [
      'examples/text-to-speech.js',
      shared('data/ljspeech'),
      shared('data/ljspeech/TextGrid'),
      out,
    ];
    expect(execFileSync(process.execPath, args, { encoding: 'utf8' })).toContain(
      'LJ001-0008, "has never been surpassed."',
    );
    const store = sonorant.openStore(join(out, 'spectra'));
    const original = store.readFrames(store.indexOf('LJ001-0008'), { array: 'linear' }).data.map(Math.exp);
    const audio = await sonorant.readAudio(join(out, 'rebuilt.wav'));
    const rebuilt = sonorant
      .computeFeatures(audio, sonorant.storeFeatureSettings(store))
      .linear.data.map(Math.exp);
    const norm = (values: Float32Array) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
    expect(norm(original.map((value, i) => value - rebuilt[i])) / norm(original)).toBeLessThan(0.15);
    expect(readFileSync(join(out, 'alignment.png'), 'latin1').slice(1, 4)).toBe('PNG');
  }, 120_000);
});
