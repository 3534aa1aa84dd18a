// JavaScript lets through much that the types forbid and that works, such as a plain array for a typed one. So a
// call is first checked loosely, which is also quick, and exactly only once it has failed with a TypeError.
import {
  isObject,
  isPromise,
  isRecord,
  type Kind,
  type RecordShape,
  type Shape,
  type SingleShape,
} from './shape.js';

export interface WrongType {
  /** From the value that was checked to the wrong part, such as `.channels[0]`. */
  readonly path: string;
  readonly value: unknown;
  readonly shape: Shape;
}

function isOfKind(value: unknown, kind: Kind, exactly: boolean): boolean {
  switch (kind) {
    case 'any':
      return true;
    case 'undefined':
      return value === undefined || (!exactly && value === null);
    case 'null':
      return value === null || (!exactly && value === undefined);
    case 'string':
      return typeof value === kind || (!exactly && (typeof value === 'number' || value instanceof URL));
    case 'number':
      return (
        typeof value === kind || (!exactly && typeof value === 'string' && !Number.isNaN(parseFloat(value)))
      );
    case 'boolean':
      return typeof value === kind || (!exactly && (value === 0 || value === 1));
    case 'promise':
      return isPromise(value);
    case 'list':
      // A table and a dataset have a length too, but no elements.
      return (
        isObject(value) &&
        (Symbol.iterator in value || Symbol.asyncIterator in value || 0 in value || value.length === 0)
      );
    case 'typed array':
      return ArrayBuffer.isView(value) || (!exactly && Array.isArray(value));
    case 'ArrayBuffer':
      return isObject(value) && 'byteLength' in value;
    case 'object':
      return isObject(value) && !isPromise(value);
    default:
      return typeof value === kind;
  }
}

/** Whether it has at least half of the required fields, and a function in any that is a method. */
function resembles(value: Record<string, unknown>, { required, optional }: RecordShape): boolean {
  if (optional) return true;
  let balance = 0;
  for (const key in required) {
    if (!(key in value)) balance--;
    else if (required[key] === 'function' && typeof value[key] !== 'function') return false;
    else balance++;
  }
  return balance >= 0;
}

/** Whether the value is of this sort, whatever is inside it. */
export function isOfSort(value: unknown, shape: SingleShape, exactly = false): boolean {
  if (typeof shape === 'string') return isOfKind(value, shape, exactly);
  return 'each' in shape ? isOfKind(value, 'list', exactly) : isRecord(value) && resembles(value, shape);
}

function within(step: string | number, wrong: WrongType): WrongType {
  return { ...wrong, path: (typeof step === 'number' ? `[${step}]` : `.${step}`) + wrong.path };
}

function findInList(list: unknown, each: Shape, exactly: boolean): WrongType | undefined {
  if (!Array.isArray(list)) return undefined;
  for (let i = 0; i < (exactly ? list.length : Math.min(list.length, 1)); i++) {
    const wrong = findWrongType(list[i], each, exactly);
    if (wrong) return within(i, wrong);
  }
  return undefined;
}

function findInRecord(
  record: Record<string, unknown>,
  shape: RecordShape,
  exactly: boolean,
): WrongType | undefined {
  const { required = {}, optional } = shape;
  for (const key of exactly
    ? Object.keys({ ...required, ...optional })
    : optional
      ? Object.keys(record)
      : []) {
    const isRequired = Object.hasOwn(required, key);
    const field = isRequired ? required[key] : optional && Object.hasOwn(optional, key) && optional[key];
    const value = record[key];
    // `condition && value` leaves an option out.
    const isLeftOut = exactly
      ? value === undefined && !isRequired
      : value === undefined || value === null || value === false;
    const wrong = field && !isLeftOut && findWrongType(value, field, exactly);
    if (wrong) return within(key, wrong);
  }
  return undefined;
}

function findInside(value: unknown, shape: SingleShape, exactly: boolean): WrongType | undefined {
  if (typeof shape === 'string') return undefined;
  if ('each' in shape) return findInList(value, shape.each, exactly);
  return exactly || shape.optional
    ? findInRecord(value as Record<string, unknown>, shape, exactly)
    : undefined;
}

/** The first part of a value that does not fit. Loosely, it looks into options and the first element of a list. */
export function findWrongType(value: unknown, shape: Shape, exactly: boolean): WrongType | undefined {
  if (!Array.isArray(shape)) {
    const single = shape as SingleShape;
    return isOfSort(value, single, exactly) ? findInside(value, single, exactly) : { path: '', value, shape };
  }
  let inner: WrongType | undefined;
  for (const alternative of shape as readonly SingleShape[]) {
    if (!isOfSort(value, alternative, exactly)) continue;
    const wrong = findInside(value, alternative, exactly);
    if (!wrong) return undefined;
    inner ??= wrong;
  }
  return inner ?? { path: '', value, shape };
}
