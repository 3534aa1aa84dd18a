import { expect, it } from 'vitest';
import {
  categoriesOf,
  columnOf,
  columnTexts,
  recordAt,
  tableFromColumns,
} from '../../src/core/text/table.js';

const table = tableFromColumns({ id: ['007', 'b', 'c', 'd'], speaker: ['zoë', '', 'al', 'zoë'] });

it('gives back columns and rows as text', () => {
  expect(columnTexts(table, 'speaker')).toEqual(['zoë', '', 'al', 'zoë']);
  expect(recordAt(table, 0)).toEqual({ id: '007', speaker: 'zoë' });
});

it('refuses a column or row that is not there', () => {
  expect(() => columnTexts(table, 'label')).toThrow(/no column "label".*id.*speaker/);
  expect(() => recordAt(table, 4)).toThrow(/row/);
});

it('numbers categories in sorted order', () => {
  expect(categoriesOf(columnOf(table, 'speaker'))).toEqual({
    names: ['', 'al', 'zoë'],
    codes: Int32Array.of(2, 0, 1, 2),
  });
});
