import { tableFromColumns } from '../../src/core/text/table.js';
import { arrayItems } from '../../src/data/items/array-items.js';

/** Frame t of item i is [1000 i + t, -(1000 i + t)], its frame label is 1000 i + t, and its label is i. */
export function numberedItems(lengths: number[], classes = 3) {
  const values = lengths.map((length, i) => Array.from({ length }, (_, t) => 1000 * i + t));
  return arrayItems(
    {
      features: values.map((row) => ({
        rows: row.length,
        cols: 2,
        data: Float32Array.from(row.flatMap((v) => [v, 0 - v])),
      })),
      phones: values.map((row) => Int32Array.from(row)),
      label: lengths.map((_, i) => i),
    },
    {
      table: tableFromColumns({
        id: lengths.map((_, i) => `u${i}`),
        speaker: lengths.map((_, i) => `s${i % classes}`),
      }),
    },
  );
}

export async function collect<Value>(values: AsyncIterable<Value>) {
  const all: Value[] = [];
  for await (const value of values) all.push(value);
  return all;
}

/** The ids that count, without the fill. */
export const realIds = (batches) => batches.flatMap((batch) => batch.ids.slice(0, batch.size));

export const valuesOf = (tensor) => Array.from(tensor.data, Number);
