import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { columnTexts, tableFromColumns } from '../../src/core/text/table.js';
import { utteranceAt } from '../../src/corpus/corpus.js';
import { joinCorpora } from '../../src/corpus/join/join-corpora.js';
import { joinTables } from '../../src/corpus/join/join-tables.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { readItemList } from '../../src/corpus/read-item-list.js';
import { writeSyntheticCorpus } from '../../src/corpus/writers/synthetic-corpus.js';
import { storeItems } from '../../src/data/items/store-items.js';
import { extractFeatures } from '../../src/extraction/features/extract-features.js';
import { joinStores } from '../../src/extraction/join-stores.js';
import { featureSettings } from '../../src/features/settings/presets.js';
import { openStore } from '../../src/store/open-store.js';
import { writeStore } from '../../src/store/write-store.js';
import { sonorant, sonorantJson } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

const cwd = scratchFolder();
const at = (name) => join(cwd, name);

describe('the order', () => {
  const input = (source, count, more = {}) => ({
    source,
    table: tableFromColumns({ id: Array.from({ length: count }, (_, i) => `${source}${i}`), ...more }),
  });
  function joined(inputs, options = {}) {
    const messages: string[] = [];
    const { table } = joinTables(inputs, { ...options, onEvent: (event) => messages.push(event.message) });
    return { messages, cells: (name) => columnTexts(table, name).join(' ') };
  }

  it('is one input after another, with every column', () => {
    const { cells, messages } = joined([input('a', 2), input('b', 1, { label: ['x'] })]);
    expect([cells('id'), cells('label'), cells('joined_from')]).toEqual(['a0 a1 b0', '  x', 'a a b']);
    expect(messages).toEqual(['The column "label" is empty for the items of a.']);
  });

  it('follows the weights until an input runs out', () => {
    const { cells } = joined([input('a', 4), input('b', 4)], { weights: [2, 1] });
    expect(cells('id')).toBe('a0 b0 a1 a2 b1 a3 b2 b3');
    expect(cells('mix_weight')).toBe('0.5 0.25 0.5 0.5 0.25 0.5 0.25 0.25');
  });

  it('may end there, with a sample from all over the longer input', () => {
    const mix = (seed) =>
      joined([input('a', 1000), input('b', 10)], { weights: [3, 1], until: 'first', seed });
    const { cells, messages } = mix(0);
    expect(cells('joined_from')).toBe(new Array(10).fill('a a b a').join(' '));
    expect(Number(cells('id').split(' ').at(-1).slice(1))).toBeGreaterThan(700);
    expect(messages).toEqual([expect.stringContaining('Left out 970 of the 1,000 items of a')]);
    expect([0, 1].map((seed) => mix(seed).cells('id') === cells('id'))).toEqual([true, false]);
  });

  it('refuses shared ids, and warns of shared speakers, unless they get a prefix', () => {
    const twins = ['x', 'y'].map((source) => ({ ...input('u', 1, { speaker: ['s1'] }), source }));
    expect(() => joined(twins)).toThrow(/1 id in more than one input, such as "u0" in x and y/);
    expect(joined(twins, { prefix: ['id'] }).messages).toEqual([
      expect.stringContaining('1 speaker in more'),
    ]);
    const { cells, messages } = joined(twins, { prefix: ['id', 'Speaker'], names: ['p', 'q'] });
    expect([cells('id'), cells('speaker'), messages]).toEqual(['p-u0 q-u0', 'p-s1 q-s1', []]);
    expect(() => joined(twins, { weights: [1] })).toThrow(/1 weight for 2 inputs/);
    expect(() => joined(twins, { weights: [1, 0] })).toThrow(/A weight is 0/);
  });
});

describe('corpora and stores', () => {
  const settings = featureSettings('kaldi-mfcc');
  const sizes = { speakers: 1, utterances: 2, wordsPerUtterance: 1, sampleRate: 8000 };
  const extract = async (corpus, name, options = {}) =>
    (await extractFeatures(corpus, at(name), { settings, ...options })).store;
  let corpora, stores;

  beforeAll(async () => {
    const manifests = ['one', 'deep/two'].map((name, seed) =>
      writeSyntheticCorpus(at(name), { ...sizes, seed }),
    );
    corpora = await Promise.all(manifests.map((path) => readCorpus(path)));
    stores = [await extract(corpora[0], 'first'), await extract(corpora[1], 'second')];
  });

  it('give the same features, whether joined before extraction or after', async () => {
    const flags = '--weights 1,1 --prefix id,speaker --names a,b --threads 1';
    sonorantJson(`join one/corpus.csv deep/two/corpus.csv ${flags} --out out/both.csv`.split(' '), { cwd });
    expect(sonorantJson(`join first second ${flags} --out after`.split(' '), { cwd }).items).toBe(4);
    const [before, after] = [
      await extract(await readCorpus(at('out/both.csv')), 'before'),
      openStore(at('after')),
    ];
    expect(columnTexts(after.table, 'id')).toEqual(columnTexts(before.table, 'id'));
    for (let item = 0; item < 4; item++) expect(after.read(item)).toEqual(before.read(item));
    expect(after.read(1)).toEqual(stores[1].read(0));
    expect(storeItems(after).timing).toEqual(storeItems(before).timing);
    expect(sonorant('join first one/corpus.csv --out x'.split(' '), { cwd }).stderr).toMatch(
      /first is a store/,
    );
  });

  it('name a row by its own manifest, and let no unapproved command run', async () => {
    const both = joinCorpora(corpora, { prefix: ['id'], weights: [1, 1] });
    expect(utteranceAt(both, 3)).toMatchObject({
      ...utteranceAt(corpora[1], 1),
      id: expect.stringMatching(/^corpus2-/),
    });
    for (const name of ['trusted', 'listed']) {
      mkdirSync(at(name));
      writeFileSync(at(`${name}/wav.scp`), `${name} cat a.wav |\n`);
    }
    const pair = [await readCorpus(at('trusted'), { allowCommands: true }), await readItemList(at('listed'))];
    expect(() => joinCorpora(pair)).toThrow(/different values of `allowCommands`/);
  });

  it('are refused with other settings, rates or types, and over an input', async () => {
    const wide = await readCorpus(writeSyntheticCorpus(at('wide'), { ...sizes, sampleRate: 16000 }));
    const refusals = [
      [
        await extract(corpora[1], 'lifter', { settings: { ...settings, lifter: 0 } }),
        /settings.lifter: 22 in .* and 0 in/,
      ],
      [await extract(wide, 'rate'), /sample rate: "8000" in .* and "16000" in/],
      [await extract(corpora[1], 'half', { dtype: 'float16' }), /arrays: .*float32.*float16/],
      [
        await writeStore(at('own'), [{ id: 'a', arrays: { features: stores[0].read(0) } }]),
        /kind: "features"/,
      ],
    ];
    for (const [other, message] of refusals)
      await expect(joinStores([stores[0], other], at('no'), { prefix: ['id'] })).rejects.toThrow(message);
    await expect(joinStores(stores, at('first'), { prefix: ['id'] })).rejects.toThrow(
      /replace one of its inputs/,
    );
  });

  it('keep augmented copies with their originals, and at their speeds', async () => {
    const half = { dtype: 'float16' };
    const fast = await extract(corpora[1], 'fast', {
      ...half,
      augment: { copies: 1, settings: { speed: { factor: 1.25 } } },
    });
    const inputs = [await extract(corpora[0], 'plain', half), fast];
    const store = await joinStores(inputs, at('mixed'), { prefix: ['id'], weights: [1, 1] });
    const ids = columnTexts(store.table, 'id');
    expect(columnTexts(store.table, 'original')).toEqual([0, 1, 1, 3, 4, 4].map((item) => ids[item]));
    expect(ids.map((_, item) => storeItems(store).speedAt(item, 0))).toEqual([1, 1, 1.25, 1, 1, 1.25]);
    expect(store.read(5)).toEqual(fast.read(3));
  });
});
