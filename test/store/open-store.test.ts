import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { installPlatform } from '../../src/core/platform.js';
import { recordAt, tableFromColumns } from '../../src/core/text/table.js';
import { nodeFiles } from '../../src/node/files/node-files.js';
import { buildStore } from '../../src/store/build-store.js';
import { checkStore } from '../../src/store/check-store.js';
import { openStore } from '../../src/store/open-store.js';
import { writeShard } from '../../src/store/shards/write-shard.js';
import { writeStore } from '../../src/store/write-store.js';
import { sonorant } from '../support/cli.js';
import { fuzz } from '../support/fuzz.js';
import { scratchFolder } from '../support/scratch.js';
import { contents, frames, smallStore, snapshot } from './support.js';

afterEach(() => installPlatform({ files: nodeFiles }));
const oneItem = (features, options = {}) =>
  writeStore(scratchFolder(), [{ id: 'a', arrays: { features } }], options);

describe.each(['map', 'open'])('reading through %s', (access) => {
  test.each(['float16', 'float32', 'float64', 'int32', 'uint8'])(
    '%s gives any range, as a copy',
    async (dtype) => {
      installPlatform({ files: { ...nodeFiles, map: nodeFiles[access] } });
      const blocks = [0, 4].map((first) => ({
        rows: 2,
        cols: 2,
        data: Int16Array.from([0, 1, 2, 3], (i) => first + i),
      }));
      const store = await oneItem(blocks, { dtypes: { features: dtype } });
      store.read(0).data.fill(9);
      store.readFrames(0).data.fill(9);
      expect([...store.read(0, { start: 1, end: 3 }).data]).toEqual([2, 3, 4, 5]);
      const target = new Float64Array(4);
      expect(store.readInto(target, 1, 0, { start: 3 })).toBe(1);
      expect([...target]).toEqual([0, 6, 7, 0]);
      expect(() => store.readInto(target, 3, 0, { start: 3 })).toThrow('do not fit');
      store.close();
      expect(() => store.read(0)).toThrow('closed');
    },
  );
});

test('many shards need few descriptors', async () => {
  const ids = Array.from({ length: 80 }, (_, i) => String(i));
  const { store } = await buildStore(scratchFolder(), {
    stage: 'test',
    table: tableFromColumns({ id: ids }),
    arrays: [{ name: 'features', dtype: 'float32' }],
    provenance: {},
    keyOf: String,
    costOf: () => 2,
    inputFor: (indices) => indices,
    task: {
      module: '',
      name: '',
      run: (job) => writeShard(job, (i, item) => item.append('features', frames(1, 1, job.input[i]))),
    },
  });
  const open = new Set();
  const map = (path: string) => {
    const source = nodeFiles.open(path);
    open.add(source);
    return { ...source, close: () => void (open.delete(source), source.close()) };
  };
  installPlatform({ files: { ...nodeFiles, map } });
  for (const id of [...ids, ...ids]) expect(store.read(store.indexOf(id)).data[0]).toBe(Number(id));
  expect(open.size).toBe(32);
  store.close();
  expect(open.size).toBe(0);
});

test('finds ids and columns, and says what is wrong with a request', async () => {
  const store = await smallStore(['007', '__proto__', '7']);
  expect(['007', '__proto__', '7', 'toString'].map(store.indexOf)).toEqual([0, 1, 2, -1]);
  expect(recordAt(store.table, 1)).toEqual({ id: '__proto__', speaker: 's1' });
  expect(() => store.read(3)).toThrow('no item 3 among 3 items');
  expect(() => store.read(2, { end: 3 })).toThrow('Item "7" has 2 rows');
  expect(() => store.read(2, { array: 'mel' })).toThrow('Name one of: features');
  expect(() => openStore(scratchFolder())).toThrow('not a store');
});

test('a failed write names the item and changes nothing', async () => {
  const { path } = await smallStore();
  const before = snapshot(path);
  const item = (id: string, cols = 2) => ({ id, arrays: { features: frames(1, cols) } });
  await expect(writeStore(path, [item('a'), item('b', 3)])).rejects.toThrow(
    'item "b": Its "features" is rows × 3',
  );
  await expect(writeStore(path, [item('a'), item('a')])).rejects.toThrow('both have the id "a"');
  await expect(writeStore(path, [item('a'), { id: 'b', arrays: { x: frames(1, 1) } }])).rejects.toThrow(
    'lacks',
  );
  await expect(writeStore(path, [item('a')], { signal: AbortSignal.abort() })).rejects.toThrow('cancelled');
  expect(snapshot(path)).toEqual(before);
  await expect(writeStore(join(path, 'new'), [])).rejects.toThrow('no items');
  expect(existsSync(join(path, 'new'))).toBe(false);
  await expect(oneItem(frames(1, 1, 70000), { dtypes: { features: 'float16' } })).rejects.toThrow(
    '70000 does not fit',
  );
  await expect(oneItem(frames(1, 2), { dtypes: { features: 'int32' } })).rejects.toThrow('0.25 does not fit');
});

test('a later version is neither read nor replaced', async () => {
  const { path } = await smallStore();
  const file = join(path, 'store.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace('"version": 1', '"version": 2'));
  expect(() => openStore(path)).toThrow('format version 2');
  await expect(writeStore(path, [])).rejects.toThrow('format version 2');
});

test('check finds a flipped bit and a lost file, and names the items', async () => {
  const { path } = await smallStore(['x', 'y']);
  expect(sonorant(['check', path, '--threads', '1']).stdout).toMatch(/intact: 2 items in 3 files/);
  const file = `shards/${readdirSync(join(path, 'shards'))[0]}`;
  const bytes = readFileSync(join(path, file));
  bytes[bytes.length - 1] ^= 1;
  writeFileSync(join(path, file), bytes);
  const { status, stdout } = sonorant(['check', path, '--json', '--threads', '1']);
  expect([status, JSON.parse(stdout).damaged]).toEqual([
    1,
    [{ file, problem: 'Its checksum has changed.', ids: ['x', 'y'] }],
  ]);
  rmSync(join(path, file));
  expect((await checkStore(path)).damaged[0].problem).toMatch('no such file');
});

test('a mutated description or index fails cleanly, and passes check only if it reads the same', async () => {
  const store = await smallStore();
  const expected = contents(store);
  installPlatform({ files: { ...nodeFiles, map: nodeFiles.open } });
  for (const name of readdirSync(store.path).filter((name) => /json$|^index/.test(name))) {
    const original = readFileSync(join(store.path, name));
    const { refused } = await fuzz(original, async (bytes) => {
      writeFileSync(join(store.path, name), bytes);
      const opened = openStore(store.path);
      opened.indexOf('a');
      const found = contents(opened);
      opened.close();
      if ((await checkStore(store.path)).ok) expect(found).toEqual(expected);
    });
    expect(refused).toBeGreaterThan(50);
    writeFileSync(join(store.path, name), original);
  }
});
