import { existsSync, readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SonorantError } from '../../src/core/errors.js';
import { installPlatform } from '../../src/core/platform.js';
import { recordAt, tableFromColumns } from '../../src/core/text/table.js';
import { nodeFiles } from '../../src/node/files/node-files.js';
import { threadExecutor } from '../../src/node/threads/thread-executor.js';
import { buildStore } from '../../src/store/build-store.js';
import { openStore } from '../../src/store/open-store.js';
import { referenceTo, storeAt } from '../../src/store/store-reference.js';
import { writeShard } from '../../src/store/shards/write-shard.js';
import { scratchFolder } from '../support/scratch.js';
import { snapshot } from './support.js';
import { fillItem, fillShard } from './tasks.js';

const range = (start: number, end: number) => Array.from({ length: end - start }, (_, i) => start + i);
const inlineTask = {
  module: '',
  name: '',
  run: (job) => writeShard(job, (position, item) => fillItem(job.input[position], item, SonorantError)),
};

function planOf(values: number[], more = {}) {
  return {
    stage: 'test',
    table: tableFromColumns({ id: values.map((value) => `item${Math.abs(value) % 1000}`) }),
    arrays: [
      { name: 'features', dtype: 'float32' },
      { name: 'mark', dtype: 'int32' },
    ] as const,
    provenance: { made: 'here' },
    keyOf: (index: number) => String(values[index]),
    costOf: () => 1 / 8,
    inputFor: (indices: number[]) => indices.map((index) => values[index]),
    task: inlineTask,
    ...more,
  };
}

async function freshSnapshot(values: number[], more = {}) {
  const folder = scratchFolder();
  await buildStore(folder, planOf(values, more));
  return snapshot(folder);
}

test('stores streamed rows, 3-D rows, empty items, cells and tallies', async () => {
  const { store, computed, tallies } = await buildStore(scratchFolder(), planOf(range(0, 40)));
  expect([computed, tallies]).toEqual([40, { sum: 780 }]);
  expect([...store.rowCounts()]).toEqual(range(0, 40).map((value) => 2 * (value % 5)));
  expect([...store.read(33, { start: 2, end: 3 }).data]).toEqual([33.125, 33.125 + 1 / 64, 33.125 + 2 / 64]);
  expect(store.read(35)).toEqual({ rows: 0, cols: 3, data: new Float32Array() });
  expect(store.array('mark').rowShape).toEqual([2, 2]);
  expect(store.read(7, { array: 'mark' })).toEqual({ rows: 1, cols: 4, data: Int32Array.of(7, 1, 2, 3) });
  expect(recordAt(store.table, 9)).toEqual({ id: 'item9', double: '18' });
});

test('threads write the same bytes', async () => {
  const folder = scratchFolder();
  const executor = threadExecutor(2);
  await buildStore(folder, planOf(range(0, 60), { task: fillShard }), { executor }).finally(() =>
    executor.close(),
  );
  expect(snapshot(folder)).toEqual(await freshSnapshot(range(0, 60)));
});

test('a rebuild computes only new items, and gives the bytes of a fresh build', async () => {
  const lists = fc.uniqueArray(fc.integer({ min: 0, max: 50 }), { minLength: 1, maxLength: 30 });
  const property = fc.asyncProperty(lists, lists, async (before, after) => {
    const folder = scratchFolder();
    await buildStore(folder, planOf(before));
    const { computed, tallies } = await buildStore(folder, planOf(after));
    expect(computed).toBe(after.filter((value) => !before.includes(value)).length);
    expect(tallies.sum).toBe(after.reduce((sum, value) => sum + value));
    expect(snapshot(folder)).toEqual(await freshSnapshot(after));
  });
  await fc.assert(property, { numRuns: 8 });
});

test('an inserted item leaves most shards alone, and new settings recompute all', async () => {
  const folder = scratchFolder();
  await buildStore(folder, planOf(range(1, 200)));
  let tasks = 0;
  const task = { ...inlineTask, run: (job) => (tasks++, inlineTask.run(job)) };
  await buildStore(folder, planOf(range(1, 200), { task }));
  expect(tasks).toBe(0);
  await buildStore(folder, planOf(range(0, 200), { task }));
  expect(tasks).toBeLessThanOrEqual(3);
  expect((await buildStore(folder, planOf(range(0, 20), { provenance: {} }))).computed).toBe(20);
});

test('a full disk at any write leaves the old store, is never skipped, and the rerun resumes', async () => {
  const expected = await freshSnapshot(range(100, 124));
  let mostReused = 0;
  for (let allowed = 0, failed = true; failed; allowed += 2) {
    const folder = scratchFolder();
    const old = (await buildStore(folder, planOf(range(0, 4)))).store.fingerprint;
    let created = 0;
    const create = (path: string) => {
      if (created++ < allowed) return nodeFiles.create(path);
      throw new SonorantError('limit', { where: path, problem: 'The disk is full.', remedy: '' });
    };
    installPlatform({ files: { ...nodeFiles, create } });
    const outcome = await buildStore(folder, planOf(range(100, 124), { skipBad: true })).catch(
      (error) => error,
    );
    installPlatform({ files: nodeFiles });
    if ((failed = outcome instanceof Error)) {
      expect(outcome.message).toMatch(/disk is full/);
      expect(openStore(folder).fingerprint).toBe(old);
      expect(openStore(folder).read(3).data[0]).toBe(3);
      writeFileSync(join(folder, 'shards', '.sonorant-partial-1-dead'), 'half');
      mostReused = Math.max(mostReused, (await buildStore(folder, planOf(range(100, 124)))).reused);
    }
    expect(snapshot(folder)).toEqual(expected);
  }
  expect(mostReused).toBe(24);
});

test('a skipped item leaves none of its rows, and is tried again', async () => {
  const folder = scratchFolder();
  const values = [-1, 2, -3, 4, 6, -7];
  await expect(buildStore(folder, planOf(values))).rejects.toThrow(
    /^3 of 6 items[^]*item "item7": It is damaged/,
  );
  const { store, skipped } = await buildStore(folder, planOf(values, { skipBad: true, costOf: () => 0 }));
  expect(skipped.map(({ id }) => id)).toEqual(['item1', 'item3', 'item7']);
  const clean = await buildStore(scratchFolder(), planOf([2, 4, 6], { costOf: () => 0 }));
  expect(snapshot(join(folder, 'shards'))).toEqual(snapshot(join(clean.store.path, 'shards')));
  expect(store.provenance.skipped[2]).toEqual({ id: 'item7', problem: 'It is damaged.' });
  await expect(buildStore(folder, planOf(values))).rejects.toThrow('damaged');
  expect((await buildStore(folder, planOf(values.map(Math.abs)))).computed).toBe(3);
  await expect(buildStore(folder, planOf([-1], { skipBad: true }))).rejects.toThrow(
    /It is damaged. Replace it.$/,
  );
});

test('items that fail alike are reported once', async () => {
  const fail = () => {
    throw new SonorantError('bad-file', { where: 'a.wav', problem: 'It is damaged.', remedy: 'Replace it.' });
  };
  const task = { ...inlineTask, run: (job) => writeShard(job, fail) };
  await expect(buildStore(scratchFolder(), planOf([1, 2], { task }))).rejects.toThrow(
    /^a.wav: It is damaged. Replace it.$/,
  );
});

test('a lost or shortened shard is made again', async () => {
  const folder = scratchFolder();
  await buildStore(folder, planOf(range(0, 30)));
  const before = snapshot(folder);
  const [first, second] = readdirSync(join(folder, 'shards'));
  rmSync(join(folder, 'shards', first));
  truncateSync(join(folder, 'shards', second), 130);
  await buildStore(folder, planOf(range(0, 30)));
  expect(snapshot(folder)).toEqual(before);
});

test("refuses a second writer, repeated ids and a user's folder, and keeps a user's files", async () => {
  const folder = scratchFolder();
  const first = buildStore(folder, planOf(range(0, 9)));
  await expect(buildStore(folder, planOf([1]))).rejects.toMatchObject({ code: 'conflict' });
  const reference = referenceTo((await first).store);
  await expect(buildStore(folder, planOf([1, 1001]))).rejects.toThrow('both have the id "item1"');

  writeFileSync(join(folder, 'shards', 'mine.npy'), 'mine');
  await buildStore(folder, planOf([50]));
  expect(existsSync(join(folder, 'shards', 'mine.npy'))).toBe(true);
  expect(() => storeAt(reference)).toThrow('rewritten');
  await expect(buildStore(join(folder, 'shards'), planOf([1]))).rejects.toThrow('holds other files');
});
