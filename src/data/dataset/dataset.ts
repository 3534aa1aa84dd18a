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

/** Whether a promise settles without waiting for anything outside this thread. */
async function settlesAtOnce(promise: Promise<unknown>): Promise<boolean> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const waited = new Promise<boolean>((resolve) => (timer = setTimeout(resolve, 0, false)));
  try {
    return await Promise.race([promise.then(() => true), waited]);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * One item is finished before the next begins, so that its working arrays stay in the processor's cache and die
 * young. Each time that items wait, as for a program or a thread, twice as many are begun together.
 */
async function loadRest<Item>(
  begun: Promise<Item>[],
  count: number,
  load: (at: number) => Item | Promise<Item>,
): Promise<Item[]> {
  for (let together = 1; begun.length < count;) {
    if (!(await settlesAtOnce(Promise.allSettled(begun.slice(-together))))) together *= 2;
    for (let i = 0; i < together && begun.length < count; i++) {
      const at = begun.length;
      begun.push(new Promise((resolve) => resolve(load(at))));
    }
  }
  return Promise.all(begun);
}

/** The items at `rows`, in that order. */
export function getMany<Item>(
  dataset: Dataset<Item>,
  rows: readonly number[],
  epoch: number,
): Item[] | Promise<Item[]> {
  const load = (at: number): Item | Promise<Item> => dataset.get(rows[at], epoch);
  const items: Item[] = [];
  while (items.length < rows.length) {
    const item = load(items.length);
    if (item instanceof Promise)
      return loadRest([...items.map((loaded) => Promise.resolve(loaded)), item], rows.length, load);
    items.push(item);
  }
  return items;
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
