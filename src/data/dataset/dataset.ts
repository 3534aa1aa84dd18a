import { mapArrays } from '../../core/arrays/tensor.js';

/**
 * Items by position. `get` keeps no state: the same index and epoch always give the same item, because every
 * random draw is keyed by them. So resuming is a position, sharding is a stride, and threads change nothing.
 */
export interface Dataset<Item> {
  readonly length: number;
  get(index: number, epoch: number): Item | Promise<Item>;
}

/** A dataset whose items are the batches of one epoch. */
export interface Batched<Batch> extends Dataset<Batch> {
  /** How many items each epoch leaves out, because they do not fill a batch. */
  readonly dropped?: number;
  /** The same epoch cut into a multiple of `count` batches, where that can be done without losing an item. */
  readonly forShards?: (count: number) => Batched<Batch>;
}

/** `next(value)`, synchronously unless `value` is a promise. A promise for each item would cost more than a crop. */
export function andThen<Value, Next>(
  value: Value | Promise<Value>,
  next: (value: Value) => Next | Promise<Next>,
): Next | Promise<Next> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** The items at `rows`, in that order. Those that load asynchronously load side by side. */
export function getMany<Item>(
  dataset: Dataset<Item>,
  rows: readonly number[],
  epoch: number,
): Item[] | Promise<Item[]> {
  const items: (Item | Promise<Item>)[] = [];
  const isPending = (item: unknown): boolean => item instanceof Promise;
  try {
    for (const row of rows) items.push(dataset.get(row, epoch));
  } catch (error) {
    void Promise.allSettled(items);
    throw error;
  }
  return items.some(isPending) ? Promise.all(items) : (items as Item[]);
}

/** Plain data with arrays of its own. */
export function ownCopy<Value>(value: Value): Value {
  return mapArrays(value, (array) => array.slice()) as Value;
}

/** A value that is made at first use. */
export function lazily<Value extends object | string>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
