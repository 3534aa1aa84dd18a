import { loadAddress } from '../../core/work/address.js';
import { SonorantError } from '../../core/errors.js';
import type { Address } from '../../core/work/executor.js';
import { keyedRandom, type Random } from '../../core/random.js';
import { counted } from '../../core/text/text.js';
import { andThen, type Batched } from '../dataset/dataset.js';
import { axisLength, checkItem, hasTime, type ArraySpec, type Item, type Items } from '../items/items.js';
import { withRecipe, type RecipeTraits } from '../dataset/recipe.js';
import { sliceItem } from '../items/time-axis.js';

/** A function, or where threads can import it. `random` is keyed by the item, so draws repeat. */
export type Mapper<From, To> = ((value: From, random: Random) => To | Promise<To>) | Address;

export interface MapOptions {
  /** Whether `random` gives new draws each epoch. True by default. Without, a cache can keep the results. */
  readonly eachEpoch?: boolean;
  readonly seed?: number;
}

export interface MapItemsOptions extends MapOptions {
  /** The arrays that the function adds or reshapes, and null for those that it removes. */
  readonly arrays?: Readonly<Record<string, ArraySpec | null>>;
  /** Set if the function may drop frames. */
  readonly shortens?: boolean;
}

function callerOf<From, To>(
  mapper: Mapper<From, To>,
  { eachEpoch = true, seed = 0 }: MapOptions,
): (value: From, index: number, epoch: number) => To | Promise<To> {
  return (value, index, epoch) => {
    const random = keyedRandom(seed, 'map', eachEpoch ? epoch : 0, index);
    if (typeof mapper === 'function') return mapper(value, random);
    return loadAddress<Exclude<Mapper<From, To>, Address>>(mapper).then((map) => map(value, random));
  };
}

function traitsOf<From, To>(input: unknown, mapper: Mapper<From, To>, options: MapOptions): RecipeTraits {
  return {
    opaque: true,
    local: typeof mapper === 'function',
    eachEpoch: options.eachEpoch ?? true,
    identity: () => [input, mapper.name, options],
  };
}

/** A URL object would not reach a thread. */
function plainMapper<From, To>(mapper: Mapper<From, To>): Mapper<From, To> {
  return typeof mapper === 'function' ? mapper : { module: String(mapper.module), name: mapper.name };
}

/** Applies your function to each item. Given as `{ module, name }`, it runs on threads. */
export function mapItems(items: Items, mapper: Mapper<Item, Item>, options: MapItemsOptions = {}): Items {
  const call = callerOf(plainMapper(mapper), options);
  const specs = Object.entries({ ...items.arrays, ...options.arrays });
  const arrays = Object.fromEntries(specs.filter((entry): entry is [string, ArraySpec] => entry[1] !== null));
  const inexactLengths = items.inexactLengths || options.shortens;

  function checked(result: Item | undefined, index: number): Item {
    const item = { id: items.idAt(index), arrays: result?.arrays ?? {} };
    checkItem(item, arrays);
    const [length, before] = [axisLength(item, arrays), items.lengthAt(index)];
    const undeclared = Object.keys(item.arrays).find((name) => !specs.some(([known]) => known === name));
    const fits = length === before || (inexactLengths && length < before) || !hasTime(arrays);
    if (fits && undeclared === undefined) return item;
    throw new SonorantError('bad-data', {
      where: `item ${item.id}`,
      problem: fits
        ? `The function added the array "${undeclared}".`
        : `The function turned ${counted(before, 'frame')} into ${length}.`,
      remedy: fits
        ? 'Declare its dtype and shape in `arrays`.'
        : 'It may only drop frames, and only with `shortens: true`.',
    });
  }

  const mapped: Items = {
    ...items,
    arrays,
    inexactLengths,
    timing: options.shortens ? null : items.timing,
    lengthAt: hasTime(arrays) ? items.lengthAt : () => 1,
    get: (index, epoch = 0, range) =>
      andThen(
        andThen(items.get(index, epoch), (item) => call(item, index, epoch)),
        (item) => sliceItem(checked(item, index), arrays, range),
      ),
  };
  const traits = traitsOf(items, mapper, options);
  return withRecipe(mapped, import.meta.url, mapItems, [items, plainMapper(mapper), options], traits);
}

/** Applies your function to each batch, or to the values of any other dataset. */
export function mapBatches<From, To>(
  batches: Batched<From>,
  mapper: Mapper<From, To>,
  options: MapOptions = {},
): Batched<To> {
  const call = callerOf(plainMapper(mapper), options);
  const { forShards } = batches;
  const mapped: Batched<To> = {
    length: batches.length,
    dropped: batches.dropped,
    forShards: forShards && ((count) => mapBatches(forShards(count), mapper, options)),
    get: (index, epoch = 0) => andThen(batches.get(index, epoch), (batch) => call(batch, index, epoch)),
  };
  const traits = traitsOf(batches, mapper, options);
  return withRecipe(
    mapped,
    import.meta.url,
    mapBatches<From, To>,
    [batches, plainMapper(mapper), options],
    traits,
  );
}
