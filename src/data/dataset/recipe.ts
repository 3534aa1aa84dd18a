// Each dataset remembers the call that made it. That one record gives its fingerprint, tells a cache whether
// epochs differ, and lets another thread make the same dataset.
import { addressOf, loadAddress } from '../../core/work/address.js';
import type { Address } from '../../core/work/executor.js';
import { fingerprint } from '../../core/fingerprint.js';
import { isTypedArray } from '../../core/arrays/tensor.js';
import { lazily, type Dataset } from './dataset.js';

type AnyDataset = Dataset<unknown>;

export interface RecipeTraits {
  /** Whether this step draws anew each epoch. */
  readonly eachEpoch?: boolean;
  /** Replaces the arguments in the fingerprint, if they hold paths or do not identify the data. */
  readonly identity?: () => unknown;
  /** The dataset that this one only speeds up, and whose fingerprint it keeps. */
  readonly sameAs?: AnyDataset;
  /** Whether this step runs a user's code, which no fingerprint can see. */
  readonly opaque?: boolean;
  /** Whether this step must stay on the calling thread. */
  readonly local?: boolean;
}

interface Recipe extends RecipeTraits {
  readonly address: Address;
  readonly args: unknown;
  readonly inputs: readonly AnyDataset[];
  readonly fingerprint: () => string;
}

/** A recipe as plain data, with each input dataset replaced by its own. */
export interface PlainRecipe {
  readonly madeBy: Address;
  readonly args: unknown;
}

// A WeakMap, not a property, so that a copy such as `{ ...items, get }` does not inherit the original's recipe.
const recipes = new WeakMap<object, Recipe>();

function isDataset(value: object): value is AnyDataset {
  return 'get' in value && typeof value.get === 'function' && 'length' in value;
}

/** A copy of the objects and arrays in `value`, with the parts that `matches` picks replaced. */
function replaceParts<Part extends object>(
  value: unknown,
  matches: (part: object) => part is Part,
  replace: (part: Part) => unknown,
): unknown {
  if (typeof value !== 'object' || value === null || isTypedArray(value)) return value;
  if (matches(value)) return replace(value);
  if (Array.isArray(value)) return value.map((part) => replaceParts(part, matches, replace));
  const entries = Object.entries(value).map(([key, part]) => [key, replaceParts(part, matches, replace)]);
  return Object.fromEntries(entries);
}

/**
 * Records that `dataset` is `make(...args)`, where `module` exports `make` under its own name. The arguments
 * are datasets and plain data: no functions, maps or work options.
 */
export function withRecipe<Made extends AnyDataset, Args extends unknown[]>(
  dataset: Made,
  module: string,
  make: (...args: Args) => unknown,
  args: NoInfer<Args>,
  traits: RecipeTraits = {},
): Made {
  const inputs: AnyDataset[] = [];
  const kept = replaceParts(args, isDataset, (input) => (inputs.push(input), input));
  const identify = (): string =>
    traits.sameAs
      ? datasetFingerprint(traits.sameAs)
      : fingerprint([make.name, replaceParts(traits.identity?.() ?? kept, isDataset, datasetFingerprint)]);
  const address = addressOf({ module, name: make.name });
  recipes.set(dataset, { ...traits, address, args: kept, inputs, fingerprint: lazily(identify) });
  return dataset;
}

/** Identifies a dataset's source and every step since. Of a dataset that a user wrote, only the length counts. */
export function datasetFingerprint(dataset: AnyDataset): string {
  return recipes.get(dataset)?.fingerprint() ?? fingerprint(dataset.length);
}

/** Whether any step has the trait. A dataset with no recipe has all three. */
export function hasTrait(dataset: AnyDataset, trait: 'eachEpoch' | 'opaque' | 'local'): boolean {
  const recipe = recipes.get(dataset);
  return !recipe || recipe[trait] === true || recipe.inputs.some((input) => hasTrait(input, trait));
}

/** For datasets that are not `local`. */
export function plainRecipe(dataset: AnyDataset): PlainRecipe {
  const { address, args } = recipes.get(dataset) as Recipe;
  return { madeBy: address, args: replaceParts(args, isDataset, plainRecipe) };
}

const isPlainRecipe = (part: object): part is PlainRecipe => 'madeBy' in part && 'args' in part;

export async function followRecipe({ madeBy, args }: PlainRecipe): Promise<AnyDataset> {
  const inputs = new Map<PlainRecipe, AnyDataset | undefined>();
  replaceParts(args, isPlainRecipe, (input) => inputs.set(input, undefined));
  for (const input of inputs.keys()) inputs.set(input, await followRecipe(input));
  const make = await loadAddress<(...args: unknown[]) => AnyDataset | Promise<AnyDataset>>(madeBy);
  return make(...(replaceParts(args, isPlainRecipe, (input) => inputs.get(input)) as unknown[]));
}
