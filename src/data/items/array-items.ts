import { SonorantError } from '../../core/errors.js';
import type { Matrix } from '../../core/arrays/matrix.js';
import { checkInteger } from '../../core/options.js';
import { columnOf, findColumn, textAt, textColumn, type Table } from '../../core/text/table.js';
import {
  ARRAY_OF,
  dtypeOf,
  elementCount,
  isTypedArray,
  type Tensor,
  type TypedArray,
} from '../../core/arrays/tensor.js';
import { counted } from '../../core/text/text.js';
import { lazily, ownCopy } from '../dataset/dataset.js';
import {
  axisLength,
  checkItem,
  describeShape,
  TIME,
  type ArraySpec,
  type ArraySpecs,
  type Item,
  type Items,
} from './items.js';
import { withRecipe } from '../dataset/recipe.js';
import { copyValues, runningTotals, sliceItem } from './time-axis.js';

/** @inline */
type Sequence = Matrix<TypedArray> | Tensor | TypedArray;
export type NestedList = readonly (number | boolean | NestedList)[];

/**
 * One array of all items. A tensor, matrix or list of rows has an item per row; a list of numbers or typed
 * array has an item per value; a list of matrices, tensors, typed arrays or lists of rows has items that differ
 * in length.
 */
export type ItemValues = Sequence | NestedList | readonly Sequence[];

export interface ArrayItemsOptions {
  /** Ids, by default the positions, and columns. Without it, each array of single numbers is also a column. */
  readonly table?: Table;
  /** Arrays whose length is their own, such as the two sides of a pair. Each adds `NAMELengths` to a batch. */
  readonly untimed?: readonly string[];
}

/** One array of all items, end to end. Item i is `data[offsets[i]..offsets[i + 1]]`. */
export interface PackedArray {
  readonly spec: ArraySpec;
  readonly data: TypedArray;
  /** Left out where all items are of one size. */
  readonly offsets?: Float64Array;
}

function refuseValues(name: string, problem: string): never {
  throw new SonorantError('bad-data', {
    problem: `"${name}" ${problem}.`,
    remedy: 'Give numbers, with an item per row. For labels that are text, give a table and use labelItems.',
  });
}

/** Nested lists of numbers, with true and false as 1 and 0. */
function flatten(name: string, list: NestedList): { shape: number[]; values: number[] } {
  const shape: number[] = [];
  for (let part: unknown = list; Array.isArray(part); part = part[0]) shape.push(part.length);
  const values: number[] = [];
  function visit(part: unknown, axis: number): void {
    if (Array.isArray(part) && part.length === shape[axis]) for (const inner of part) visit(inner, axis + 1);
    else if (axis === shape.length && ['number', 'boolean'].includes(typeof part)) values.push(Number(part));
    else refuseValues(name, `is not numbers that fill the shape ${describeShape(shape)}`);
  }
  visit(list, 0);
  return { shape, values };
}

function asTensor(name: string, given: Sequence | NestedList): Tensor {
  if (isTypedArray(given)) return { shape: [given.length], data: given };
  if ('shape' in given) return given;
  if ('rows' in given) return { shape: [given.rows, given.cols], data: given.data };
  const { shape, values } = flatten(name, given);
  return { shape, data: Float32Array.from(values) };
}

/** Whole numbers are kept exactly, since they may be ids. */
function singleValues(name: string, list: NestedList): Tensor {
  const { shape, values } = flatten(name, list);
  if (values.every((value) => value === (value | 0))) return { shape, data: Int32Array.from(values) };
  return {
    shape,
    data: values.every(Number.isInteger) ? Float64Array.from(values) : Float32Array.from(values),
  };
}

/** Joins the tensors of one array of all items. */
export function packArray(tensors: readonly Tensor[], spec: ArraySpec): PackedArray {
  const offsets = runningTotals(tensors.length, (index) => tensors[index].data.length);
  const data = new ARRAY_OF[spec.dtype](offsets[tensors.length]);
  tensors.forEach((tensor, index) => copyValues(data, tensor.data, offsets[index]));
  return { spec, data, offsets };
}

/** `axis` names the first axis of items that may differ in length. */
function packValues(
  name: string,
  values: ItemValues,
  axis: string,
  idAt: (index: number) => string,
): [PackedArray, number] {
  const specOf = ({ data }: Tensor, shape: ArraySpec['shape']): ArraySpec => ({
    dtype: dtypeOf(data),
    shape,
    label: shape.length === 0 || !dtypeOf(data).startsWith('float'),
  });
  if (Array.isArray(values) && typeof values[0] === 'object') {
    const tensors = (values as (Sequence | NestedList)[]).map((item, index) =>
      item && typeof item === 'object'
        ? asTensor(name, item)
        : refuseValues(name, `has no array for item ${idAt(index)}`),
    );
    const [first] = tensors;
    const isRow = Array.isArray(values[0]) && first.shape.length === 1 && axis === TIME;
    const spec = specOf(first, isRow ? first.shape : [axis, ...first.shape.slice(1)]);
    tensors.forEach((tensor, i) => checkItem({ id: idAt(i), arrays: { [name]: tensor } }, { [name]: spec }));
    return [packArray(tensors, spec), tensors.length];
  }
  const tensor = Array.isArray(values) ? singleValues(name, values) : asTensor(name, values as Sequence);
  if (tensor.shape.length === 0 || tensor.data.length !== elementCount(tensor.shape))
    refuseValues(name, `is not numbers that fill the shape ${describeShape(tensor.shape)}`);
  return [{ spec: specOf(tensor, tensor.shape.slice(1)), data: tensor.data }, tensor.shape[0]];
}

function tensorAt({ spec, data, offsets }: PackedArray, index: number): Tensor {
  const fixed = elementCount(spec.shape.filter((size) => typeof size === 'number'));
  const [start, end] = offsets ? [offsets[index], offsets[index + 1]] : [index * fixed, (index + 1) * fixed];
  const shape = spec.shape.map((size) => (typeof size === 'number' ? size : (end - start) / fixed));
  return { shape, data: data.subarray(start, end) };
}

/** Items over packed arrays, which threads share. The table must have `id`. */
export function packedItems(
  packed: Readonly<Record<string, PackedArray>>,
  table: Table,
  kept: Pick<Items, 'padding' | 'sampleRate' | 'timing'> & { readonly speeds?: Float64Array } = {},
): Items {
  const ids = columnOf(table, 'id');
  const entries = Object.entries(packed);
  const arrays: ArraySpecs = Object.fromEntries(entries.map(([name, { spec }]) => [name, spec]));
  const itemAt = (index: number, id: string): Item => ({
    id,
    arrays: Object.fromEntries(entries.map(([name, array]) => [name, tensorAt(array, index)])),
  });
  const lengths = lazily(() =>
    new Uint32Array(table.length).map((_, i) => axisLength(itemAt(i, ''), arrays)),
  );
  const { speeds, ...facts } = kept;
  const items: Items = {
    ...facts,
    speedAt: speeds && ((index) => speeds[index]),
    length: table.length,
    arrays,
    table: () => table,
    idAt: (index) => textAt(ids, index),
    lengthAt: (index) => lengths()[index],
    get(index, _, range, borrow) {
      checkInteger('The item index', index, 0, table.length - 1);
      const item = sliceItem(itemAt(index, textAt(ids, index)), arrays, range);
      return borrow ? item : ownCopy(item);
    },
  };
  return withRecipe(items, import.meta.url, packedItems, [packed, table, kept]);
}

/** Items from arrays in memory, such as `{ x, y }`. Integers and single numbers count as labels. */
export function arrayItems(
  arrays: Readonly<Record<string, ItemValues>>,
  options: ArrayItemsOptions = {},
): Items {
  const ids = options.table && findColumn(options.table, 'id');
  const idAt = (index: number): string => (ids ? textAt(ids, index) : String(index));
  const entries = Object.entries(arrays).map(
    ([name, values]) =>
      [name, ...packValues(name, values, options.untimed?.includes(name) ? name : TIME, idAt)] as const,
  );
  const length = options.table?.length ?? entries[0]?.[2] ?? 0;
  const uneven = entries.find(([, , count]) => count !== length);
  if (uneven) {
    throw new SonorantError('bad-data', {
      problem: `"${uneven[0]}" has ${counted(uneven[2], 'item')}, but ${options.table ? 'the table' : `"${entries[0][0]}"`} has ${length}.`,
      remedy: 'Give every array a row for every item.',
    });
  }
  const columnFrom = (name: string, text: (index: number) => string): Table['columns'][number] =>
    textColumn(
      name,
      Array.from({ length }, (_, index) => text(index)),
    );
  const scalars = entries.filter(([name, { spec }]) => spec.shape.length === 0 && name !== 'id');
  const columns =
    options.table?.columns ?? scalars.map(([name, { data }]) => columnFrom(name, (i) => String(data[i])));
  const table = { length, columns: ids ? columns : [columnFrom('id', String), ...columns] };
  const items = packedItems(Object.fromEntries(entries.map(([name, array]) => [name, array])), table);
  if (entries.filter(([, { spec }]) => spec.shape.includes(TIME)).length > 1) {
    for (let index = 0; index < length; index++)
      checkItem(items.get(index, 0, undefined, true) as Item, items.arrays);
  }
  return items;
}
