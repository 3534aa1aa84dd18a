// The index: a safetensors file that gives each item's shard, rows and columns.
import { SonorantError } from '../core/errors.js';
import { files } from '../core/platform.js';
import type { Table } from '../core/text/table.js';
import type { Dtype, Tensor, TypedArray } from '../core/arrays/tensor.js';
import { REBUILD_REMEDY, type StoreContents } from './description.js';
import { encodeSafetensors, openSafetensors, wholeTensor } from './records/safetensors.js';
import { indexName } from './store-folder.js';

export interface StoreIndex {
  readonly table: Table;
  /** Each item's shard. */
  readonly shard: Uint32Array;
  /** By array: each item's first row in its shard. */
  readonly starts: readonly Uint32Array[];
  /** By array: each item's row count. */
  readonly rows: readonly Uint32Array[];
}

export function encodeIndex({ table, shard, starts, rows }: StoreIndex): Uint8Array[] {
  const tensors: Record<string, Tensor> = {};
  const add = (name: string, data: TypedArray): Tensor => (tensors[name] = { shape: [data.length], data });
  add('shard', shard);
  starts.forEach((data, array) => add(`start.${array}`, data));
  rows.forEach((data, array) => add(`rows.${array}`, data));
  table.columns.forEach(({ bytes, offsets }, column) => {
    add(`text.${column}`, bytes);
    add(`offsets.${column}`, offsets);
  });
  return encodeSafetensors(tensors);
}

/** Where the file is mapped this reads only its header, whatever the number of items. */
export function readIndex(folder: string, { index, length, arrays, columns }: StoreContents): StoreIndex {
  const source = files().map(files().path.join(folder, indexName(index.sha256)));
  try {
    const { tensors } = openSafetensors(source);
    const vector = (name: string, dtype: Dtype, size: number): TypedArray => {
      const tensor = tensors.get(name);
      if (tensor?.dtype === dtype && String(tensor.shape) === String(size)) return wholeTensor(tensor).data;
      throw new SonorantError('bad-file', {
        where: source.name,
        problem: `The index lacks a valid "${name}".`,
        remedy: REBUILD_REMEDY,
      });
    };
    const counts = (name: string, size = length): Uint32Array => vector(name, 'uint32', size) as Uint32Array;
    const texts = columns.map((name, column) => {
      const offsets = counts(`offsets.${column}`, length + 1);
      return { name, offsets, bytes: vector(`text.${column}`, 'uint8', offsets[length]) as Uint8Array };
    });
    return {
      table: { length, columns: texts },
      shard: counts('shard'),
      starts: arrays.map((_, array) => counts(`start.${array}`)),
      rows: arrays.map((_, array) => counts(`rows.${array}`)),
    };
  } finally {
    source.close();
  }
}
