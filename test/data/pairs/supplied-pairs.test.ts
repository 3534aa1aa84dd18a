import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alignWordPairs, readSuppliedPairs, wordPairAlignment } from '../../../src/index.js';
import { scratchFolder } from '../../support/scratch.js';
import { makeTokens } from './tokens.js';

function saved(text: string) {
  const path = join(scratchFolder(), 'pairs.csv');
  writeFileSync(path, text);
  return path;
}

const { items } = makeTokens([2, 3, 2].map((frames) => ({ word: 'a', frames })));
const aligned = (text: string) =>
  alignWordPairs(items, scratchFolder(), { pairs: readSuppliedPairs(saved(text)) });

test.each([
  ['plainly', 'first,second,path1,path2\na,b,0 1 1,0 1 2\nb,c,,\n'],
  [
    'by a spreadsheet',
    '\ufeffPath 2;ID 2;note;ID 1;Path 1\r\n"0 1  2";b;x;a;0.0 1.0 1.0\r\n;c;;b;\r\n;;;;\r\n',
  ],
])('pairs saved %s are read with their paths and rows', (_, text) => {
  const path = saved(text);
  expect(readSuppliedPairs(path)).toEqual([
    { first: 'a', second: 'b', path1: [0, 1, 1], path2: [0, 1, 2], where: `${path}, row 2` },
    { first: 'b', second: 'c', where: `${path}, row 3` },
  ]);
});

test('the paths that were read are the ones that are stored', async () => {
  const pairs = await aligned('first,second,path1,path2\na_s_0,a_s_1,0 0 0 1,0 1 2 2\n');
  const { path1, path2 } = wordPairAlignment(pairs, 0);
  expect([pairs.length, path1.join(' '), path2.join(' ')]).toEqual([1, '0 0 0 1', '0 1 2 2']);
});

test('a fault names the file, and its row where it has one', async () => {
  expect(() => readSuppliedPairs(saved('first,other\na,b\n'))).toThrow(/pairs\.csv: The header lacks/);
  await expect(aligned('first,second\na_s_0,a_s_1\na_s_0,z\n')).rejects.toThrow(
    /pairs\.csv, row 3: No token has the id "z"/,
  );
  await expect(aligned('first,second,path1,path2\na_s_0,a_s_1,0 x,0 2\n')).rejects.toThrow(
    /pairs\.csv, row 2: Step 1 of path1/,
  );
});
