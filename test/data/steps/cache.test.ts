import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import {
  batchItems,
  cacheDataset,
  cropItems,
  iterateBatches,
  mapBatches,
  mapItems,
  preloadItems,
  threadExecutor,
} from '../../../src/node/index.js';
import { scratchFolder } from '../../support/scratch.js';
import { collect, numberedItems } from '../numbered-items.js';

const threads = threadExecutor(2);
afterAll(() => threads.close());

function countedItems(lengths = Array(10).fill(500)) {
  const counter = { loads: 0 };
  return {
    counter,
    items: mapItems(numberedItems(lengths), (item) => (counter.loads++, item), { eachEpoch: false }),
  };
}
const twoEpochs = (batches, options = {}) => collect(iterateBatches(batches, { epochs: 2, ...options }));
const cropped = (items) => batchItems(cropItems(items, { length: 20 }), { size: 3 });
const entriesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.safetensors'))
    .map((name) => join(folder, name));

describe.each(['memory', 'disk'])('a cache in %s', (place) => {
  const where = () => (place === 'disk' ? { folder: scratchFolder(), key: 'v1' } : {});

  test('loads each item once and changes no batch or state', async () => {
    const { items, counter } = countedItems();
    const batches = cropped(cacheDataset(items, where()));
    const all = await twoEpochs(batches);
    expect(counter.loads).toBe(10);
    expect(all).toEqual(await twoEpochs(cropped(items)));
    expect(iterateBatches(batches).state()).toEqual(iterateBatches(cropped(items)).state());
  });

  test('keeps to its bound, says so, and still serves what it holds', async () => {
    const { items, counter } = countedItems();
    const notes = [];
    // An item has 6,000 bytes of arrays.
    await twoEpochs(
      cropped(
        cacheDataset(items, { ...where(), maxBytes: 30_000, onEvent: ({ message }) => notes.push(message) }),
      ),
    );
    expect(counter.loads).toBe(10 + 6);
    expect(notes).toEqual([expect.stringMatching(/full at 30.0 kB/)]);
  });

  test('holds batches, shuffled or not and in shards, with threads behind it', async () => {
    for (const batches of [
      cropped(numberedItems([30, 40, 5, 9, 22, 7, 8])),
      batchItems(numberedItems([1, 2, 3]), { size: 3, order: 'sequential' }),
    ]) {
      const cached = cacheDataset(batches, { ...where(), executor: threads });
      for (const shard of [undefined, undefined, { index: 1, count: 2 }]) {
        expect(await twoEpochs(cached, { shard, executor: threads })).toEqual(
          await twoEpochs(batches, { shard }),
        );
      }
    }
  });

  test('goes round a fixed number of random epochs, if asked', async () => {
    const batches = cropped(numberedItems([90, 90, 90]));
    const cached = cacheDataset(batches, { ...where(), epochs: 2 });
    expect(await cached.get(0, 5)).toEqual({ ...(await batches.get(0, 1)), epoch: 5 });
  });

  test('is not harmed by a write to what it gave, and refuses what it could not give back', async () => {
    const cached = cacheDataset(numberedItems([3]), where());
    for (let i = 0; i < 3; i++) expect((await cached.get(0, 0)).arrays.phones.data[0]++).toBe(0);
    const maps = cacheDataset(
      mapBatches(numberedItems([3]), () => new Map()),
      where(),
    );
    await expect(maps.get(0, 0)).rejects.toThrow(/plain data.*Map/);
  });
});

describe('a cache on disk', () => {
  test('serves a later run, but not other data or another key', async () => {
    const folder = scratchFolder();
    const loadsOf = async (lengths, key) => {
      const { items, counter } = countedItems(lengths);
      await twoEpochs(cropped(cacheDataset(items, { folder, key })));
      return counter.loads;
    };
    expect([
      await loadsOf([3, 4], 'a'),
      await loadsOf([3, 4], 'a'),
      await loadsOf([3, 5], 'a'),
      await loadsOf([3, 4], 'b'),
    ]).toEqual([2, 0, 2, 2]);
    expect(() => cacheDataset(countedItems().items, { folder })).toThrow(/Give a `key`/);
  });

  test('recomputes a damaged entry, and makes room by removing stale ones only', async () => {
    const folder = scratchFolder();
    const warnings = [];
    const items = numberedItems([500]);
    const cached = cacheDataset(items, {
      folder,
      maxBytes: 10_000,
      onEvent: ({ message }) => warnings.push(message),
    });
    await cached.get(0, 0);
    const [entry] = entriesIn(folder);
    writeFileSync(entry, readFileSync(entry).fill(7, statSync(entry).size - 4));
    expect(await cached.get(0, 0)).toEqual(await items.get(0, 0));
    expect(warnings).toEqual([expect.stringMatching(/damaged/)]);

    writeFileSync(join(folder, `${'0'.repeat(32)}-0-0.safetensors`), new Uint8Array(9000));
    writeFileSync(join(folder, 'notes.txt'), 'mine');
    await cacheDataset(numberedItems([400]), { folder, maxBytes: 13_000 }).get(0, 0);
    expect(entriesIn(folder)).toEqual(expect.arrayContaining([entry]));
    expect(entriesIn(folder).map((path) => statSync(path).size < 9000)).toEqual([true, true]);
    expect(readdirSync(folder)).toContain('notes.txt');
  });
});

describe('preloading', () => {
  test('loads once and gives the same batches', async () => {
    const { items, counter } = countedItems(Array.from({ length: 70 }, (_, i) => 1 + i));
    const all = await twoEpochs(cropped(await preloadItems(items)), { executor: threads });
    expect(counter.loads).toBe(70);
    expect(all).toEqual(await twoEpochs(cropped(items)));
  });

  test('refuses too much, and random steps unless an epoch is named', async () => {
    await expect(preloadItems(numberedItems([1000]), { maxBytes: 1000 })).rejects.toThrow(/12.0 kB.*1.0 kB/);
    const crops = cropItems(numberedItems([100]), { length: 5 });
    await expect(preloadItems(crops)).rejects.toThrow(/differ between epochs/);
    expect(await (await preloadItems(crops, { epoch: 3, executor: threads })).get(0, 0)).toEqual(
      await crops.get(0, 3),
    );
  });
});
