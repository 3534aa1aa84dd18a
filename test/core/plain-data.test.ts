import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { errorFromPlain, errorToPlain, locatedAt, SonorantError } from '../../src/core/errors.js';
import { memorySource } from '../../src/core/io/files.js';
import { checksumOf, fingerprint } from '../../src/core/fingerprint.js';
import {
  categoriesOf,
  rowsByCategory,
  selectRows,
  tableFromColumns,
  textsOf,
} from '../../src/core/text/table.js';
import { encodeUtf8, formatDuration } from '../../src/core/text/text.js';
import { VERSION } from '../../src/core/version.js';

describe('fingerprint', () => {
  it('ignores the order of keys, and tells apart what JSON confuses', () => {
    expect(fingerprint({ a: 1, b: [2], c: undefined })).toBe(fingerprint({ b: [2], a: 1 }));
    const values = [
      null,
      NaN,
      Infinity,
      1,
      '1',
      [1],
      [[1], 2],
      [1, [2]],
      { 0: 1 },
      Uint8Array.of(1),
      Int8Array.of(1),
    ];
    expect(new Set(values.map(fingerprint)).size).toBe(values.length);
  });

  it("gives FIPS 180's checksum of abc", () => {
    expect(checksumOf(memorySource(encodeUtf8('abc'), ''))).toMatch(/^ba7816bf8f01cfea.*b410ff61f20015ad$/);
  });
});

describe('tables', () => {
  it('give back any text, by row and by category', () => {
    const text = fc.oneof(
      fc.string({ unit: 'grapheme' }),
      fc.constantFrom('__proto__', '007', '\ufeffa', ''),
    );
    fc.assert(
      fc.property(fc.array(text, { maxLength: 100, size: 'max' }), (texts) => {
        const table = tableFromColumns({ text: texts });
        expect(textsOf(selectRows(table, [...texts.keys()].reverse()).columns[0])).toEqual(
          texts.toReversed(),
        );
        const categories = categoriesOf(table.columns[0]);
        expect(categories.names).toEqual([...new Set(texts)].sort());
        rowsByCategory(categories).forEach((rows, code) =>
          expect([...rows]).toEqual([...texts.keys()].filter((row) => texts[row] === categories.names[code])),
        );
      }),
    );
  });
});

describe('errors', () => {
  it('keep their fields through JSON, and gain outer places', () => {
    const inner = new SonorantError('bad-file', {
      where: 'a.flac',
      problem: 'It is cut.',
      remedy: 'Replace it.',
    });
    const error = errorFromPlain(
      JSON.parse(JSON.stringify(errorToPlain(locatedAt('train.csv, row 2', inner)))),
    );
    expect(error).toBeInstanceOf(SonorantError);
    expect(error).toMatchObject({
      code: 'bad-file',
      message: 'train.csv, row 2: a.flac: It is cut. Replace it.',
    });
  });
});

it('rounds durations without showing 60 seconds or minutes', () => {
  expect([0.44, 9.96, 59.6, 119.7, 7190].map(formatDuration)).toEqual([
    '0.4 s',
    '10 s',
    '1 min 0 s',
    '2 min 0 s',
    '2 h 0 min',
  ]);
});

it("has package.json's version", () => {
  expect(VERSION).toBe(JSON.parse(readFileSync('package.json', 'utf8')).version);
});
