// For sources that can only be read from start to end. They have no positions, so they cannot shard or resume.
import { checkChoice, checkInteger } from '../../core/options.js';
import { keyedRandom, shuffleInPlace } from '../../core/random.js';
import { dtypeOf } from '../../core/arrays/tensor.js';
import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { LAST_BATCH_CHOICES, type BatchPlanOptions } from './batch-plan.js';
import { collatorOf, type Collated, type CollateOptions } from './collate.js';
import { TIME, type ArraySpecs, type Item } from '../items/items.js';

/** @inline */
type Stream<Value> = Iterable<Value> | AsyncIterable<Value>;

export interface ShuffleStreamOptions {
  /** How many values are held at once. 10,000 by default. */
  readonly buffer?: number;
  readonly seed?: number;
  /** Gives each pass its own order. */
  readonly epoch?: number;
}

export interface BatchStreamOptions
  extends CollateOptions, Pick<BatchPlanOptions, 'last'>, Pick<WorkOptions, 'onEvent'> {
  readonly size: number;
  /** By default those of the first item, with the first axis of each array as time, or the last of a `waveform`. */
  readonly arrays?: ArraySpecs;
  /** What each batch reports. 0 by default. */
  readonly epoch?: number;
}

/** Shuffles one pass through a buffer, which it empties at the end, so that epochs never mix. */
export async function* shuffleStream<Value>(
  stream: Stream<Value>,
  options: ShuffleStreamOptions = {},
): AsyncGenerator<Value> {
  const size = checkInteger('buffer', options.buffer ?? 10_000, 1);
  const random = keyedRandom(options.seed ?? 0, 'shuffle buffer', options.epoch ?? 0);
  const held: Value[] = [];
  for await (const value of stream) {
    if (held.push(value) < size) continue;
    const drawn = random.integer(size);
    [held[drawn], held[size - 1]] = [held[size - 1], held[drawn]];
    yield held.pop() as Value;
  }
  yield* shuffleInPlace(held, random);
}

function specsLike({ arrays }: Item): ArraySpecs {
  const entries = Object.entries(arrays).map(([name, { shape, data }]) => {
    const dtype = dtypeOf(data);
    const label = shape.length === 0 || !dtype.startsWith('float');
    const time = name === 'waveform' ? shape.length - 1 : 0;
    return [name, { dtype, label, shape: shape.map((size, axis) => (axis === time ? TIME : size)) }] as const;
  });
  return Object.fromEntries(entries);
}

/** Batches one pass over a stream of items, in order. */
export async function* batchStream(
  stream: Stream<Item>,
  options: BatchStreamOptions,
): AsyncGenerator<Collated & { readonly epoch: number; readonly index: number }> {
  const size = checkInteger('size', options.size, 1);
  const last = checkChoice('last', options.last ?? 'keep', LAST_BATCH_CHOICES);
  const { epoch = 0 } = options;
  let collate: ReturnType<typeof collatorOf> | undefined;
  let items: Item[] = [];
  const first = items;
  let index = 0;
  for await (const item of stream) {
    collate ??= collatorOf(options.arrays ?? specsLike(item), options);
    if (items.push(item) < size) continue;
    yield { ...collate(items), epoch, index: index++ };
    items = [];
  }
  if (!collate || items.length === 0) return;
  if (last === 'drop')
    return warn(options, `The epoch drops ${counted(items.length, 'item')} short of a full batch.`);
  const fill = Array.from(
    { length: last === 'fill' ? size - items.length : 0 },
    (_, i) => first[i % first.length],
  );
  yield { ...collate([...items, ...fill], items.length), epoch, index };
}
