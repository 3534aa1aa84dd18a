import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test, vi } from 'vitest';
import { encodeNpy } from '../../src/core/io/npy.js';
import { recordAt } from '../../src/core/text/table.js';
import { exportStore } from '../../src/store/exchange/export-store.js';
import { importStore } from '../../src/store/exchange/import-store.js';
import { escapeId, unescapeId } from '../../src/store/formats/escape-id.js';
import { writeStore } from '../../src/store/write-store.js';
import { sonorantJson } from '../support/cli.js';
import { fuzz } from '../support/fuzz.js';
import { scratchFolder } from '../support/scratch.js';
import { contents, frames, smallStore, snapshot } from './support.js';

const NAMES = ['folder', 'a.npz', 'a.safetensors', 'a.h5', 'a.ark', 'a.scp', 'a.tar'];
const HOSTILE = [
  '../up',
  '/root',
  'a//b/',
  '..',
  '.',
  'C:\\x',
  'two words',
  'line\nbreak',
  'nul\0',
  '__proto__',
  '%2F',
  '100%',
  'CON',
  '._x',
  '日本語',
  `${'long/'.repeat(60)}x`,
];
const npy = (shape: number[], data) => Buffer.concat(encodeNpy({ shape, data }));
const imported = async (path, options = {}) => (await importStore(path, scratchFolder(), options)).store;
function saved(name: string, bytes: string | Uint8Array, folder = scratchFolder()) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

describe.each(NAMES)('%s', (name) => {
  test('gives back every id and value, and writes only its output', async () => {
    const store = await smallStore(HOSTILE);
    const root = scratchFolder();
    await exportStore(store, join(root, 'inner', name));
    expect(readdirSync(root)).toEqual(['inner']);
    expect(
      readdirSync(join(root, 'inner')).filter((file) => !/^(a\.|folder$|\.sonorant-outputs$)/.test(file)),
    ).toEqual([]);
    expect(contents(await imported(join(root, 'inner', name)))).toEqual(contents(store));
  });

  test('streams an item of several blocks', async () => {
    const store = await writeStore(scratchFolder(), [
      { id: 'long', arrays: { features: frames(1100, 1000) } },
    ]);
    const path = join(scratchFolder(), name);
    await exportStore(store, path);
    expect(Object.keys(snapshot(join((await imported(path)).path, 'shards')))).toEqual(
      Object.keys(snapshot(join(store.path, 'shards'))),
    );
  });

  test("replaces its own output with the same bytes, but not someone's file", async () => {
    const [store, root] = [await smallStore(), scratchFolder()];
    await exportStore(store, join(root, name));
    const first = snapshot(root);
    const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 5000);
    await exportStore(store, join(root, name)).finally(() => later.mockRestore());
    expect(snapshot(root)).toEqual(first);
    writeFileSync(join(root, name === 'folder' ? 'folder/a.npy' : name), 'mine');
    const edited = snapshot(root);
    await expect(exportStore(store, join(root, name))).rejects.toMatchObject({ code: 'conflict' });
    expect(snapshot(root)).toEqual(edited);
  });
});

test('any id can be escaped and restored, and stays inside a folder', () => {
  const ids = fc.string({ unit: fc.constantFrom(...'./\\%2Ff_ :c\n'), minLength: 1 });
  const property = fc.property(
    ids,
    fc.constantFrom('archive', 'folder', 'tar', 'kaldi', 'line'),
    (id, rule) => {
      const name = escapeId(id, rule);
      expect(unescapeId(name, rule)).toBe(id);
      if (rule !== 'kaldi' && rule !== 'line') expect(name).not.toMatch(/(^|\/)\.{0,2}(\/|$)|\\/);
    },
  );
  fc.assert(property, { numRuns: 2000 });
});

test('a tar keeps every array and column, gzipped or joined too', async () => {
  const item = (id: string) => ({
    id,
    arrays: { mel: frames(2, 2), 'v.a/d': { shape: [1, 2, 1], data: Uint8Array.of(0, 1) } },
    columns: { text: '=1\n"' },
  });
  const tars: Buffer[] = [];
  for (const id of ['a', 'b']) {
    const path = join(scratchFolder(), 'a.tar');
    await exportStore(await writeStore(scratchFolder(), [item(id)]), path);
    tars.push(readFileSync(path));
  }
  const expected = await writeStore(scratchFolder(), [item('a'), item('b')], {
    provenance: { kind: 'import' },
  });
  expect((await imported(saved('a.tgz', gzipSync(Buffer.concat(tars))))).fingerprint).toBe(
    expected.fingerprint,
  );
  await expect(imported(saved('cut.tar', tars[0].subarray(0, 2048)))).rejects.toThrow('cut short');
});

test('a matrix of vectors takes ids from a file, a manifest or its rows, and columns by id', async () => {
  const matrix = saved('x.npy', npy([2, 2], Float32Array.of(1, 2, 3, 4)));
  expect(contents(await imported(matrix))[1]).toEqual({ rows: 1, cols: 2, data: Float32Array.of(3, 4) });
  const manifest = saved('m.csv', 'Utterance ID;Speaker\r\n007;anna\r\nb;ben\r\n');
  expect(recordAt((await imported(matrix, { manifest })).table, 0)).toEqual({ id: '007', speaker: 'anna' });
  const ids = saved('ids.txt', '\uFEFFb\r\n007\r\n');
  const out = scratchFolder();
  expect(
    sonorantJson([
      'import',
      matrix,
      '--ids',
      ids,
      '--manifest',
      manifest,
      '--dtype',
      'float16',
      '--threads',
      '1',
      '--out',
      out,
    ]),
  ).toMatchObject({ items: 2, arrays: [{ dtype: 'float16' }] });
  const again = join(scratchFolder(), 'y.npy');
  sonorantJson(['export', out, '--out', again]);
  const store = await imported(again, { manifest: saved('utt2spk', '007 x\nb y\nc z\n') });
  expect([recordAt(store.table, 0), [...store.read(0).data]]).toEqual([{ id: 'b', speaker: 'y' }, [1, 2]]);

  await expect(imported(matrix, { ids: saved('ids.txt', 'a') })).rejects.toThrow('2 rows, but there is 1 id');
  await expect(imported(matrix, { ids: saved('ids.txt', 'a\nb'), manifest })).rejects.toThrow(
    'no row with the id "a"',
  );
  await expect(exportStore(await smallStore(), again)).rejects.toThrow('items of one length');
});

test('columns come from a corpus of commands or of .npy files, which are never opened', async () => {
  const matrix = saved('x.npy', npy([1, 2], Float32Array.of(1, 2)));
  for (const manifest of [saved('wav.scp', 'a false |\n'), saved('m.csv', 'filename,label\na.npy,rock\n')])
    expect((await imported(matrix, { manifest })).idAt(0)).toBe('a');
});

test("arrays that are rounded to the first item's type are counted, unless a type was chosen", async () => {
  const [narrow, wide] = [npy([1, 1], Float32Array.of(1)), npy([1, 1], Float64Array.of(0.1))];
  const archive = saved('a.npz', zipSync({ 'a.npy': narrow, 'b.npy': wide, 'c.npy': narrow }));
  const onEvent = vi.fn();
  for (const dtype of [undefined, 'float32']) await imported(archive, { dtype, onEvent });
  expect(onEvent.mock.calls).toEqual([
    [{ type: 'warning', message: expect.stringContaining('Rounded 1 array') }],
  ]);
});

test('a folder may hold other files, which are counted', async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'spk'));
  saved('spk/A.NPY', npy([3], BigInt64Array.of(1n, 2n, 3n)), folder);
  saved('notes.txt', 'hello', folder);
  saved('._A.npy', 'litter', folder);
  const { store, skipped } = await importStore(folder, join(folder, 'store'));
  expect([contents(store), skipped]).toEqual([
    { 'spk/A': { rows: 3, cols: 1, data: Int32Array.of(1, 2, 3) } },
    1,
  ]);
});

test('Kaldi text, ranges and refusals', async () => {
  const ark = saved('t.ark', 'm  [\r\n 1 2 3\r\n 4 5e1 -inf\r\n 7 8 9 ]\r\nv [ .5 1 2 ]\ne [ ]\n');
  const { m, v, e } = contents(await imported(ark));
  expect([[...m.data], [...v.data], e.rows]).toEqual([[1, 2, 3, 4, 50, -Infinity, 7, 8, 9], [0.5, 1, 2], 0]);
  const scp = saved('t.scp', 'part /moved/t.ark:2[1:4,0:1]\n', join(ark, '..'));
  expect([...(await imported(scp)).read(0).data]).toEqual([4, 50, 7, 8]);
  const labels = contents(await imported(saved('ali', 'a 3 3 9 \nnone \nb 4')));
  expect(Object.values(labels).map(({ data }) => [...data])).toEqual([[3, 3, 9], [], [4]]);

  const marker = join(scratchFolder(), 'ran');
  await expect(imported(saved('c.scp', `a touch ${marker} |`))).rejects.toThrow(
    'c.scp, line 1: This is a command',
  );
  expect(existsSync(marker)).toBe(false);
  await expect(imported(saved('r.ark', 'a [\n1 2\n3 ]'))).rejects.toThrow('a: Row 2 has 1 values');
  await expect(imported(saved('d.ark', 'a [ 1,5 ]'))).rejects.toThrow('"1,5" is not a number');
  await expect(imported(saved('p.pkl', Uint8Array.of(0x80, 4, 0x4e, 0x2e)))).rejects.toThrow('pickle');
});

test('a compressed member too large for memory goes through a file that is then removed', async () => {
  const data = new Uint8Array(17 << 20).fill(7, -1);
  const store = await imported(
    saved('big.npz', zipSync({ 'a.npy': npy([17 << 10, 1024], data) }, { level: 1 })),
  );
  expect(store.read(0, { start: (17 << 10) - 1 }).data.at(-1)).toBe(7);
  expect(readdirSync(store.path).filter((name) => name.includes('partial'))).toEqual([]);
});

describe('mutated files give only our own errors', () => {
  const compressed = (token: string, body: number) =>
    Buffer.concat([
      Buffer.from(`k \0B${token} `),
      new Uint8Array(Float32Array.of(-1, 2).buffer),
      new Uint8Array(Int32Array.of(2, 2).buffer),
      Buffer.alloc(body, 99),
    ]);
  const made = {
    'deflated.npz': zipSync({ 'a.npy': npy([8, 3], frames(8, 3).data) }),
    'text.ark': Buffer.from('m [\n 1 2\n 3 4 ]\nv [ 1 2 ]\n'),
    'compressed.ark': Buffer.concat([
      compressed('CM', 20),
      compressed('CM2', 8).fill('l', 0, 1),
      compressed('CM3', 4).fill('m', 0, 1),
    ]),
    'integers.ark': Buffer.from('a \0B\x04\x02\0\0\0\x04\x01\0\0\0\x04\x02\0\0\0'),
    'ranges.scp': Buffer.from('x a.ark:23[0:0,1:2]\ny a.ark:23[0:1,0:1]\n'),
    'stacked.npy': npy([2, 2, 2], frames(4, 2).data),
  };
  test.each([...Object.keys(made), 'a.npz', 'a.safetensors', 'a.h5', 'a.ark', 'a.tar'])(
    '%s',
    async (name) => {
      const [folder, out] = [scratchFolder(), scratchFolder()];
      await exportStore(await smallStore(), join(folder, made[name] ? 'a.ark' : name));
      const original = made[name] ?? readFileSync(join(folder, name));
      const { refused } = await fuzz(original, (bytes) => importStore(saved(name, bytes, folder), out), 80);
      expect(refused).toBeGreaterThan(20);
    },
  );
});
