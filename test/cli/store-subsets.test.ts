import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { columnTexts } from '../../src/core/text/table.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { readItemList } from '../../src/corpus/read-item-list.js';
import { writeSyntheticCorpus } from '../../src/corpus/writers/synthetic-corpus.js';
import { findLeaks } from '../../src/data/splits/find-leaks.js';
import { splitCorpus } from '../../src/data/splits/split-corpus.js';
import { extractFeatures } from '../../src/extraction/features/extract-features.js';
import { subsetStore } from '../../src/extraction/subset-store.js';
import { buildStatistics } from '../../src/extraction/vectors/build-statistics.js';
import { trainGmm } from '../../src/models/gmm/train-gmm.js';
import { loadModel } from '../../src/models/model-file.js';
import { openStore } from '../../src/store/open-store.js';
import { writeStore } from '../../src/store/write-store.js';
import { sonorant, sonorantJson } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

const cwd = scratchFolder();
const at = (name) => join(cwd, name);
const run = (line) => sonorantJson(line.split(' '), { cwd });
const idsIn = async (name) => columnTexts((await readItemList(at(name))).table, 'id');
const settings = { ratios: [0.5, 0, 0.5], group: 'speaker' };
let corpus, store;

beforeAll(async () => {
  const sizes = { speakers: 4, utterances: 3, wordsPerUtterance: 1, sampleRate: 8000 };
  corpus = await readCorpus(writeSyntheticCorpus(cwd, sizes));
  const augment = { copies: 1, settings: { gain: {} } };
  ({ store } = await extractFeatures(corpus, at('all'), { settings: 'kaldi-mfcc', augment }));
  await splitCorpus(corpus, at('splits'), settings);
}, 60_000);

it('splits a store as its corpus, without the augmented copies', async () => {
  const { splits } = run('split all --ratios 0.5,0,0.5 --group speaker --out lists');
  for (const name of ['train', 'test'])
    expect(await idsIn(`lists/${name}.csv`)).toEqual(await idsIn(`splits/${name}.csv`));
  const fromAudio = JSON.parse(readFileSync(at('splits/split.json'), 'utf8')).result.splits[0].seconds;
  // Each of six recordings has up to one window that no frame starts in.
  expect(fromAudio - splits[0].seconds).toBeGreaterThan(0);
  expect(fromAudio - splits[0].seconds).toBeLessThan(6 * 0.025);
  expect(run('leaks lists')).toMatchObject({ leaked: false, unreadable: 0 });

  const halves = run('split all --subset lists/test.csv --ratios 0.5,0,0.5 --out halves').splits;
  expect(halves.map(({ utterances }) => utterances)).toEqual([3, 0, 3]);
  copyFileSync(at('halves/train.csv'), at('halves/test.csv'));
  expect(sonorant(['leaks', 'halves'], { cwd }).stdout).toMatch(/id: 3 in more than one split/);
}, 60_000);

it('gives on a subset what a store of that split alone gives', async () => {
  const train = await readCorpus(at('splits/train.csv'));
  const alone = (await extractFeatures(train, at('alone'), { settings: 'kaldi-mfcc' })).store;
  const { model: ubm } = await trainGmm(alone, { components: 2, iterations: 2 });
  const part = 'all --subset splits/train.csv --threads 1';
  run(`train gmm ${part} --components 2 --iterations 2 --out ubm`);
  expect(loadModel(at('ubm'))).toMatchObject(ubm);

  run(`stats ${part} --ubm ubm --out stats`);
  const expected = (await buildStatistics(alone, at('stats-alone'), { ubm })).store;
  const stats = openStore(at('stats'));
  expect(await idsIn('stats')).toEqual(await idsIn('alone'));
  expect(stats.read(5, { array: 'first' })).toEqual(expected.read(5, { array: 'first' }));
  expect(run(`embed ${part} --with-copies --model ubm --out vectors`).items).toBe(12);

  const ranges = [0, 1, 2].map((row) => ({ item: store.idAt(row), start: 0, end: 5 }));
  const some = await buildStatistics({ store, items: [1] }, at('ranges'), { ubm, per: ranges });
  expect(columnTexts(some.store.table, 'id')).toEqual([`${store.idAt(1)}:0-5`]);
}, 60_000);

it('takes the key of an evaluation from a store', () => {
  const [ids, speakers] = ['id', 'speaker'].map((name) => columnTexts(store.table, name));
  const lines = [...new Set(speakers)].flatMap((claimed) =>
    ids.map((id, row) => `${claimed}\t${id}\t${Number(claimed === speakers[row])}`),
  );
  writeFileSync(at('scores.txt'), lines.join('\n'));
  expect(run('eval scores.txt --test all')).toMatchObject({ targetTrials: 24, impostorTrials: 72, eer: 0 });
}, 60_000);

it.each([
  ['bare.txt', '\uFEFF# chosen\r\nb\r\n\r\n007\r\n'],
  ['column.csv', 'Utterance ID\nb\n007\n'],
  ['table.csv', 'speaker;id\nann;b\nbo;007\n'],
  ['arrays.csv', 'path\nmel/b.npy\nmel/007.npy\n'],
  ['wav.scp', 'b touch ran |\n007 touch ran |\n'],
])('needs only the ids of %s', async (name, text) => {
  writeFileSync(at(name), text);
  const list = await readItemList(at(name));
  expect(columnTexts(list.table, 'id')).toEqual(['b', '007']);
  expect(list.commandFolder).toBeUndefined();
});

it('refuses a list with an id twice, or one that the store lacks', async () => {
  writeFileSync(at('twice.txt'), 'a\nb\na\n');
  await expect(readItemList(at('twice.txt'))).rejects.toThrow(/line 3: The id "a" is a duplicate/);
  const list = await readItemList(at('bare.txt'));
  expect(() => subsetStore(store, list)).toThrow(/no item "b"/);
});

it('finds the same features under two ids', async () => {
  const item = (id, value) => ({
    id,
    arrays: { features: { rows: 1, cols: 1, data: Float32Array.of(value) } },
  });
  const first = await writeStore(at('first'), [item('a', 1), item('b', 2)]);
  const second = await writeStore(at('second'), [item('a', 3), item('c', 2)]);
  expect((await findLeaks([first, second])).checks).toMatchObject([
    { of: 'identical features', count: 1, leaks: [{ value: 'b' }] },
  ]);
  const twins = await writeStore(at('twins'), [item('a', 1), item('b', 1)]);
  expect((await splitCorpus(twins, at('twin-splits'), { ratios: [0.5, 0, 0.5] })).warnings).toEqual([
    expect.stringContaining('Identical features are in more than one split (1 case)'),
  ]);
});
