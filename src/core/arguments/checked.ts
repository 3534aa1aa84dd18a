// The checks of every exported function. They are applied at the entries, so calls within the library skip them.
import { SonorantError } from '../errors.js';
import { printOnce } from '../work/print-once.js';
import { warn } from '../work/work.js';
import { wrongTypeError } from './describe-wrong-type.js';
import { isRecord, type Signature } from './shape.js';
import { findUnknownOptions, holdsOptions, nearestOption, type UnknownOption } from './unknown-options.js';
import { findWrongType } from './wrong-type.js';

type AnyFunction = (...args: never[]) => unknown;

/** In any function, ignoring a misspelling of one of these gives a wrong decision or a leak. */
const DECISIVE_OPTION = /^(falseAcceptRate|threshold|group)s?$/;

/** Tells the call's `onEvent`, or else prints. */
function warnOfUnknown(args: readonly unknown[], message: string): void {
  const work = args.findLast((one) => isRecord(one) && typeof one.onEvent === 'function');
  if (work) warn(work, message, 'unknown-option');
  else printOnce(message);
}

function reportUnknown(where: string, option: UnknownOption, { strict }: Signature, args: unknown[]): void {
  const nearest = nearestOption(option);
  const problem = `There is no option \`${option.prefix}${option.key}\`.`;
  const remedy = nearest
    ? `Did you mean \`${option.prefix}${nearest}\`?`
    : `Remove it, or use one of: ${option.known.join(', ')}.`;
  const error = new SonorantError('bad-option', { where, problem, remedy });
  if ((strict && !strict.includes(option.key)) || DECISIVE_OPTION.test(nearest ?? '')) throw error;
  warnOfUnknown(args, error.message);
}

/** Options given to a function that takes none there, such as `resample(audio, 8000, { quality: 1 })`. */
function reportSurplus(
  where: string,
  names: readonly string[],
  { strict }: Signature,
  args: unknown[],
): void {
  const error = new SonorantError('bad-option', {
    where,
    problem: `Nothing reads argument ${names.length + 1}.`,
    remedy: `Call ${where}(${names.join(', ')}).`,
  });
  if (strict) throw error;
  warnOfUnknown(args, error.message);
}

/** Whether these are the element, index and array that `map` and `forEach` give, as in `paths.map(readAudio)`. */
function isFromArrayMethod(args: readonly unknown[]): boolean {
  const [element, index, array] = args;
  return args.length === 3 && typeof index === 'number' && Array.isArray(array) && array[index] === element;
}

interface Checks {
  before(args: unknown[]): void;
  /** The error to throw in place of one that the call threw. */
  explain(args: unknown[], error: unknown): unknown;
}

function checksOf(where: string, signature: Signature): Checks {
  const names = Object.keys(signature.parameters);
  const shapes = Object.values(signature.parameters);
  const optionsAt = [...shapes.keys()].filter((i) => holdsOptions(shapes[i]));

  function findTypeError(args: unknown[], count: number, cause?: unknown): SonorantError | undefined {
    for (let i = 0; i < count; i++) {
      const value = signature.rest && i === shapes.length - 1 ? args.slice(i) : args[i];
      const wrong = findWrongType(value, shapes[i], cause !== undefined);
      if (wrong) return wrongTypeError(where, names[i], wrong, cause);
    }
    return undefined;
  }

  return {
    before(args) {
      const isMapped = isFromArrayMethod(args);
      if (optionsAt.length > 0) {
        const unknown: UnknownOption[] = [];
        for (const i of optionsAt) findUnknownOptions(args[i], shapes[i], unknown);
        for (const option of unknown) reportUnknown(where, option, signature, args);
      }
      const error = findTypeError(args, isMapped ? Math.min(1, shapes.length) : shapes.length);
      if (error) throw error;
      if (args[shapes.length] !== undefined && !signature.rest && !isMapped)
        reportSurplus(where, names, signature, args);
    },
    explain(args, error) {
      // The file system's own TypeError comes wrapped, and a thread's keeps only its name.
      const raw = error instanceof SonorantError ? error.cause : error;
      const isRaw = raw instanceof Error && ['TypeError', 'RangeError'].includes(raw.name);
      return (isRaw && findTypeError(args, shapes.length, error)) || error;
    },
  };
}

/** Checks the methods of an object from now on, in place, since the library may know the object by its identity. */
function checkMethods<Result>(result: Result, methods: Signature['methods']): Result {
  if (!methods || !isRecord(result)) return result;
  for (const [name, signature] of Object.entries(methods)) {
    const method = result[name];
    if (typeof method === 'function')
      Reflect.set(result, name, checked(name, method as AnyFunction, signature));
  }
  return result;
}

/** The same function, which first checks its arguments against the signature. `where` is what errors call it. */
export function checked<Original extends AnyFunction>(
  where: string,
  original: Original,
  signature: Signature,
): Original {
  let checks: Checks | undefined;

  function call(this: unknown, ...args: unknown[]): unknown {
    (checks ??= checksOf(where, signature)).before(args);
    try {
      return checkMethods(Reflect.apply(original, this, args), signature.methods);
    } catch (error) {
      throw checks.explain(args, error);
    }
  }

  async function callAsync(this: unknown, ...args: unknown[]): Promise<unknown> {
    (checks ??= checksOf(where, signature)).before(args);
    try {
      return checkMethods(await Reflect.apply(original, this, args), signature.methods);
    } catch (error) {
      throw checks.explain(args, error);
    }
  }

  const properties = { name: { value: original.name }, length: { value: original.length } };
  return Object.defineProperties(signature.async ? callAsync : call, properties) as AnyFunction as Original;
}
