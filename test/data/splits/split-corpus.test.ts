import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readCorpus } from '../../../src/corpus/read-corpus.js';
import { loadLabelVocabulary } from '../../../src/data/items/label-vocabulary.js';
import { findLeaks } from '../../../src/data/splits/find-leaks.js';
import { splitCorpus } from '../../../src/data/splits/split-corpus.js';
import { folderWith, tone } from '../../corpus/files.js';

function setUp() {
  const names = Array.from({ length: 20 }, (_, i) => `s${i % 10}/${i < 10 ? 'no' : 'yes'}.wav`);
  const folder = folderWith(Object.fromEntries(names.map((name, i) => [`audio/${name}`, tone(i + 1)])));
  const out = join(folder, 'splits');
  const split = async (options) =>
    splitCorpus(await readCorpus(join(folder, 'audio'), { pattern: '{label}' }), out, {
      group: 'speaker',
      ...options,
    });
  return { folder, out, split };
}

it('saves splits, and reuses them only while nothing has changed', async () => {
  const { folder, out, split } = setUp();
  const first = await split();
  expect(first.splits[1]).toEqual({
    name: 'dev',
    utterances: 4,
    groups: 2,
    speakers: 2,
    seconds: 1,
    classes: 2,
    missingClasses: [],
  });
  expect(loadLabelVocabulary(join(out, 'labels.json')).labels).toEqual(['no', 'yes']);
  expect(await split()).toEqual({ ...first, reused: true });
  rmSync(join(out, 'dev.csv'));
  expect((await split()).reused).toBe(false);
  writeFileSync(join(folder, 'audio/s0/no.wav'), tone(50));
  expect((await split()).reused).toBe(false);
  expect((await split({ seed: 1 })).reused).toBe(false);
  await split({ folds: 2 });
  expect(['train.csv', 'fold-2/train.csv'].map((name) => existsSync(join(out, name)))).toEqual([false, true]);
});

it('replaces neither an edited split, nor its siblings, nor its own input', async () => {
  const { out, split } = setUp();
  await split();
  const train = readFileSync(join(out, 'train.csv'));
  await expect(splitCorpus(await readCorpus(join(out, 'train.csv')), out)).rejects.toThrow(
    /replace the manifest/,
  );
  appendFileSync(join(out, 'test.csv'), '\n');
  await expect(split({ seed: 1 })).rejects.toThrow(/test\.csv: .*will not be replaced/);
  expect(readFileSync(join(out, 'train.csv'))).toEqual(train);
});

it('warns of identical audio in two splits, and of missing classes', async () => {
  const { folder, split } = setUp();
  writeFileSync(join(folder, 'audio/s9/no.wav'), tone(1));
  writeFileSync(join(folder, 'audio/s0/rare.wav'), tone(99));
  expect((await split({ shuffle: false })).warnings).toEqual([
    'dev lacks 1 class, such as rare.',
    'test lacks 1 class, such as rare.',
    expect.stringContaining('"s0/no" in train and "s9/no" in test'),
  ]);
});

it("finds speakers, recordings and copies that anyone's splits share", async () => {
  const folder = folderWith({
    'long.wav': tone(1, 2),
    'a.wav': tone(2),
    'copy.wav': tone(2),
    'train.csv': 'path,speaker,start,end\nlong.wav,ann,0,1\na.wav,bob,,\ngone.wav,bob,,\n',
    'x/test.csv': 'file;Speaker ID;start;end\n../copy.wav;bob;;\n../long.wav;cy;1;2\nlost.wav;cy;;\n',
  });
  const splits = await Promise.all(['train.csv', 'x/test.csv'].map((name) => readCorpus(join(folder, name))));
  const { checks, unreadable } = await findLeaks(splits);
  expect(checks.map(({ of, leaks }) => [of, leaks.map(({ value }) => value)])).toEqual([
    ['speaker', ['bob']],
    ['recording', [expect.stringMatching(/long\.wav$/)]],
    ['identical audio', ['a']],
  ]);
  expect(checks[0].leaks[0].places[0]).toEqual({
    where: `${join(folder, 'train.csv')}, row 3`,
    utterances: 2,
  });
  expect(unreadable).toBe(2);
  expect((await findLeaks(splits, { group: [], keepRecordings: false, audio: false })).leaked).toBe(false);
});

it('finds files cut from one recording, and compares the speakers of the splits that name them', async () => {
  const folder = folderWith({
    ...Object.fromEntries([1, 2, 3].map((n) => [`${n}.wav`, tone(n)])),
    'train.csv': 'path,speaker,recording\n1.wav,ann,talk\n',
    'dev.csv': 'path,speaker,recording\n2.wav,ann,song\n',
    'test.csv': 'path,recording\n3.wav,talk\n',
  });
  const splits = await Promise.all(
    ['train', 'dev', 'test'].map((name) => readCorpus(join(folder, `${name}.csv`))),
  );
  const warnings = [];
  const { checks } = await findLeaks(splits, {
    audio: false,
    onEvent: (event) => warnings.push(event.message),
  });
  expect(checks.map(({ of, count }) => `${of} ${count}`)).toEqual([
    'speaker 1',
    'recording 0',
    'recording name 1',
  ]);
  expect(warnings).toEqual([expect.stringMatching(/No speaker is named in .*test\.csv/)]);
});
