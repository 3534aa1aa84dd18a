import { expect, it } from 'vitest';
import { concatBytes } from '../../src/core/arrays/bytes.js';
import { memorySource } from '../../src/core/io/files.js';
import { rowOf } from '../../src/core/arrays/matrix.js';
import { decodeRecord, encodeRecord } from '../../src/store/records/record-file.js';
import { expectClose, randomMatrix } from '../support/numbers.js';

it('keeps each row of a compact matrix within half a level, and small matrices exact', () => {
  const format = { name: 'sonorant-test', version: 1, noun: 'a test' };
  const record = { large: randomMatrix(500, 100), small: randomMatrix(10, 10) };
  record.large.data.forEach((value, at) => (record.large.data[at] = value * Math.floor(at / 100) ** 3));
  const bytes = concatBytes(encodeRecord(format, record, true));
  const { large, small } = decodeRecord(format, memorySource(bytes, 'test'));
  expect(bytes.length).toBeLessThan(55_000);
  expect([small, large.data.constructor]).toEqual([record.small, Float64Array]);
  for (let row = 0; row < large.rows; row++) {
    const original = rowOf(record.large, row);
    expectClose(rowOf(large, row), original, Math.max(...original.map(Math.abs)) / 253);
  }
});
