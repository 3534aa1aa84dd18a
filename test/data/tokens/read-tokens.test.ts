import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordAt, tableFromColumns } from '../../../src/core/text/table.js';
import { arrayItems } from '../../../src/data/items/array-items.js';
import { readTokens } from '../../../src/data/tokens/read-tokens.js';
import { scratchFolder } from '../../support/scratch.js';

const folder = scratchFolder();
const counting = { rows: 100, cols: 1, data: Float32Array.from({ length: 100 }, (_, i) => i) };
const itemsWith = (columns: Record<string, string[]>) =>
  arrayItems({ features: columns.id.map(() => counting) }, { table: tableFromColumns(columns) });
const recordings = itemsWith({ id: ['anna/one', 'ben/two'], speaker: ['anna', 'ben'], text: ['a b', 'c'] });

async function read(content: string | Buffer, options = {}, items = recordings) {
  const path = join(folder, 'tokens.txt');
  writeFileSync(path, content);
  const warnings: string[] = [];
  const tokens = await readTokens(items, path, {
    frameRate: 100,
    onEvent: (event) => 'message' in event && warnings.push(event.message),
    ...options,
  });
  return {
    tokens,
    warnings,
    rows: Array.from({ length: tokens.length }, (_, row) => recordAt(tokens.table(), row)),
  };
}

test('a class file gives words, with the frames whose centres they hold', async () => {
  const text = 'Class 1 [k,a,t]\none 0.10 0.13\nben/two 0.204 0.226\n\nClass 22:\ntwo.wav 0.5 0.52\n';
  const { tokens, rows } = await read(text);
  expect(rows).toEqual([
    { id: 'anna/one:10-13', speaker: 'anna', word: '1' },
    { id: 'ben/two:20-23', speaker: 'ben', word: '1' },
    { id: 'ben/two:50-52', speaker: 'ben', word: '22' },
  ]);
  expect([...(await tokens.get(1, 0)).arrays.features.data]).toEqual([20, 21, 22]);
  const saved = Buffer.from(
    `\ufeff${text.replaceAll('\n', '\r\n').replaceAll('0.', '0,').replaceAll(' ', '\t')}`,
    'utf16le',
  );
  expect((await read(saved)).rows).toEqual(rows);
});

test('an .item file keeps its columns, and takes a frame centred on either end', async () => {
  const { rows } = await read('#file onset offset #phone prev-phone speaker\none 0.03 0.07 AH K 7\n', {
    frameRate: 50,
  });
  expect(rows).toEqual([{ id: 'anna/one:1-4', speaker: '7', phone: 'AH', 'prev-phone': 'K' }]);
});

test("trimLastFrame gives ZeroSpeech 2021's frames, from ceil(rate × onset − ½) up to floor(rate × offset − ½)", async () => {
  const lines = ['one 0.0325 0.1125 A', 'one 0.2025 0.2225 B', 'one 1.9025 2.0325 C'];
  const { rows, warnings } = await read(`#file onset offset #phone\n${lines.join('\n')}`, {
    frameRate: 50,
    trimLastFrame: true,
  });
  expect(rows.map(({ id }) => id)).toEqual(['anna/one:2-5', 'anna/one:95-100']);
  expect(warnings[0]).toMatch(/Left out 1 token that no frame lies in/);
});

test('times in a recording are found in the segment that holds them', async () => {
  const segments = itemsWith({
    id: ['late', 'early'],
    path: ['talk.wav', 'talk.wav'],
    start: ['10', '2'],
    end: ['11', '3'],
  });
  const { rows } = await read('Class 0\ntalk 2.5 2.6\ntalk 10.1 10.3\nlate 0.5 0.6\n', {}, segments);
  expect(rows.map(({ id }) => id)).toEqual(['early:50-60', 'late:10-30', 'late:50-60']);
});

test('whatever is left out or cut is counted', async () => {
  const text = 'Class 0\none 0.1 0.2\none 0.1 0.2\none 0.301 0.302\none 0.9 1.5\nthree 0 1\n';
  await expect(read(text)).rejects.toThrow('line 6: The features lack the recordings of 1 token: three');
  const { rows, warnings } = await read(text, { skipMissing: true });
  expect(rows.map(({ id }) => id)).toEqual(['anna/one:10-20', 'anna/one:90-100']);
  expect(warnings.join(' ')).toMatch(
    /lack the rec.*1 token that no frame.*1 token with the very frames.*Cut 1 token/,
  );
});

test('word alignments give tokens', async () => {
  const aligned = join(folder, 'aligned');
  mkdirSync(aligned);
  writeFileSync(
    join(aligned, 'words.ctm'),
    'anna/one 1 0.0 0.1 sil\nanna/one 1 0.1 0.3 cat\nben/two 1 0.2 0.1 dog\n',
  );
  const tokens = await readTokens(recordings, aligned, { frameRate: 100, skipLabels: ['sil'] });
  expect([0, 1].map((row) => recordAt(tokens.table(), row))).toEqual([
    { id: 'anna/one:10-40', speaker: 'anna', word: 'cat' },
    { id: 'ben/two:20-30', speaker: 'ben', word: 'dog' },
  ]);
});

test.each([
  ['', 'neither a class file nor an .item file'],
  ['Class 1\n', 'lists no tokens'],
  ['Class 1\none 0.1\n', 'line 2: This is neither a class nor a token'],
  ['Class 1\none 0.3 0.1\n', 'line 2: The times "0.3" and "0.1" are negative or out of order'],
  ['Class 1\none 0.1 0.2\nClass 1\n', 'line 3: Class 1 already began on line 1'],
  ['Class 1\none 1600 3200\n', 'No token holds a frame'],
  [
    '#file onset offset #phone speaker\none 0.1 0.2 AH\n',
    'line 2: The line has 4 values, but the header has 5',
  ],
  ['#file onset offset #phone\none 0.1 soon AH\n', 'are not both numbers'],
])('%j is refused', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test('an ambiguous name and an unknown frame rate are refused', async () => {
  await expect(read('Class 1\nx 0 1\n', {}, itemsWith({ id: ['a/x', 'b/x'] }))).rejects.toThrow(
    '"x" could be any of a/x, b/x',
  );
  await expect(read('Class 1\none 0 1\n', { frameRate: undefined })).rejects.toThrow('`frameRate`');
});
