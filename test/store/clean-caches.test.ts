import { existsSync, mkdirSync, readdirSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { claimCacheFolder, makeCacheFolder } from '../../src/store/cache/cache-folder.js';
import { cleanCaches } from '../../src/store/cache/clean-caches.js';
import { cachedRecord } from '../../src/store/cache/record-cache.js';
import { writeStore } from '../../src/store/write-store.js';
import { sonorantJson } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';
import { frames, snapshot } from './support.js';

function put(path: string, text = 'data') {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

test('removes caches, checkpoints and abandoned files, and nothing else', async () => {
  const [root, elsewhere] = [scratchFolder(), scratchFolder()];
  await writeStore(join(root, 'store'), [{ id: 'a', arrays: { features: frames(2, 2) } }]);
  put(join(root, 'store/shards/mine.npy'));
  put(join(root, 'results/model.safetensors'));
  put(join(root, 'target/CACHEDIR.TAG'), 'Signature: 8a477f597d28d172789f06886806bc55\n');
  put(join(root, '.sonorant-partial-1-fresh'));
  put(join(makeCacheFolder(join(elsewhere, 'cache')), 'entry'));
  symlinkSync(elsewhere, join(root, 'link'));
  const before = snapshot(root);

  const work = makeCacheFolder(join(root, 'results/work'));
  cachedRecord(work, 'key').save(1);
  await writeStore(join(work, 'deep/store'), [{ id: 'a', arrays: { features: frames(2, 2) } }]);
  put(join(makeCacheFolder(join(work, `.sonorant-queue-${'0'.repeat(16)}`)), '1.input'));
  put(join(root, `store/shards/${'0'.repeat(32)}.npy`));
  put(join(root, 'results/.sonorant-partial-1-old'));
  utimesSync(join(root, 'results/.sonorant-partial-1-old'), 0, 0);
  const littered = snapshot(root);
  const planned = sonorantJson(['clean', '--dry-run'], { cwd: root }).removed;
  expect(snapshot(root)).toEqual(littered);
  expect(cleanCaches(root).removed).toEqual(planned);
  expect(planned.map(({ kind }) => kind)).toEqual(['partial', 'cache', 'checkpoint']);
  expect(snapshot(root)).toEqual(before);
  expect(existsSync(join(elsewhere, 'cache/entry'))).toBe(true);
});

test('leaves what someone else put in a cache, which stays usable', async () => {
  const [cache, elsewhere] = [makeCacheFolder(join(scratchFolder(), 'work')), scratchFolder()];
  cachedRecord(cache, 'key').save(1);
  cachedRecord(elsewhere, 'key').save(2);
  for (const name of ['kept', 'gone'])
    await writeStore(join(cache, name), [{ id: 'a', arrays: { features: frames(2, 2) } }]);
  for (const name of ['best.safetensors', 'kept/shards/mine.npy', 'notes/store.json']) put(join(cache, name));
  symlinkSync(elsewhere, join(cache, 'link'));

  expect(cleanCaches(cache)).toMatchObject({
    removed: [{ kind: 'cache' }],
    kept: [{ reason: expect.stringMatching(/4 files that Sonorant did not write .best/) }],
  });
  expect(['', 'kept', 'kept/shards', 'notes'].map((name) => readdirSync(join(cache, name)).sort())).toEqual([
    ['CACHEDIR.TAG', 'best.safetensors', 'kept', 'link', 'notes'],
    ['shards'],
    ['mine.npy'],
    ['store.json'],
  ]);
  expect(cleanCaches(cache).removed).toEqual([]);
  expect([cache, elsewhere].map((folder) => cachedRecord(folder, 'key').load())).toEqual([undefined, 2]);
});

test('leaves a cache in which any folder is being written', () => {
  const outer = makeCacheFolder(join(scratchFolder(), 'work'));
  const release = claimCacheFolder(join(outer, 'inner'));
  expect(cleanCaches(outer)).toMatchObject({
    removed: [],
    kept: [{ reason: expect.stringMatching('is writing here') }],
  });
  release();
  cleanCaches(outer);
  expect(existsSync(outer)).toBe(false);
});

test("a folder of someone's files never becomes a cache", () => {
  const folder = scratchFolder();
  put(join(folder, 'thesis.tex'));
  expect(() => makeCacheFolder(folder)).toThrow('thesis.tex');
});
