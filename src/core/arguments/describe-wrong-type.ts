import { SonorantError } from '../errors.js';
import { alternativesOf, isPromise, isRecord, type Shape, type SingleShape } from './shape.js';
import { findWrongType, type WrongType } from './wrong-type.js';

const MOST_KEYS_SHOWN = 6;
const MOST_CHARACTERS_SHOWN = 60;

function inBraces(keys: readonly string[]): string {
  const shown = keys.length > MOST_KEYS_SHOWN ? [...keys.slice(0, MOST_KEYS_SHOWN), '…'] : keys;
  return `{ ${shown.join(', ')} }`;
}

function describeValue(value: unknown): string {
  if (value === undefined) return 'missing';
  if (value === null) return 'null';
  // A URL may hold a password.
  if (typeof value === 'string')
    return value.length > MOST_CHARACTERS_SHOWN || value.includes('@')
      ? 'a string'
      : `the string ${JSON.stringify(value)}`;
  if (typeof value === 'number' || typeof value === 'boolean') return `the ${typeof value} ${value}`;
  if (typeof value !== 'object') return `a ${typeof value}`;
  if (isPromise(value)) return 'a promise';
  const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (type !== 'Object') return `${/^[AEIO]/.test(type) ? 'an' : 'a'} ${type}`;
  return Object.keys(value).length > 0 ? inBraces(Object.keys(value)) : 'an empty object';
}

function describeSingle(shape: SingleShape): string {
  if (shape === 'boolean') return 'true or false';
  if (typeof shape === 'string') return `${/^[Ao]/.test(shape) ? 'an' : 'a'} ${shape}`;
  if ('each' in shape) return `a list, with each element ${describeShape(shape.each)}`;
  const keys = inBraces(Object.keys({ ...shape.required, ...shape.optional }));
  if (shape.from) return `${shape.name ?? keys}, such as \`${shape.from}\` returns`;
  return shape.optional ? `an object of options: ${keys}` : shape.name ? `${shape.name}: ${keys}` : keys;
}

function describeShape(shape: Shape): string {
  const wanted = alternativesOf(shape).filter((one) => one !== 'undefined' && one !== 'null');
  return [...new Set(wanted.map(describeSingle))].join(', or ');
}

function remedyFor({ value, shape }: WrongType): string {
  if (isPromise(value)) return 'Put `await` before the call that made it.';
  const fits = (part: unknown): boolean => isRecord(part) && !findWrongType(part, shape, true);
  const key = isRecord(value) ? Object.keys(value).find((name) => fits(value[name])) : undefined;
  if (key !== undefined) return `Give its \`${key}\`.`;
  return `Give ${describeShape(shape)}.`;
}

export function wrongTypeError(
  where: string,
  parameter: string,
  wrong: WrongType,
  cause?: unknown,
): SonorantError {
  const problem = `\`${parameter}${wrong.path}\` is ${describeValue(wrong.value)}.`;
  return new SonorantError('bad-option', { where, problem, remedy: remedyFor(wrong), cause });
}
