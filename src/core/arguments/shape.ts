// What is left of a TypeScript type at run time. `npm run arguments` writes these for every exported function.

/** A `list` is anything with a length or an iterator. An `object` is one whose fields are not described. */
export type Kind =
  | 'any'
  | 'undefined'
  | 'null'
  | 'string'
  | 'number'
  | 'bigint'
  | 'boolean'
  | 'function'
  | 'promise'
  | 'list'
  | 'typed array'
  | 'ArrayBuffer'
  | 'object';

export interface ListShape {
  readonly each: Shape;
}

export interface RecordShape {
  /** The type's name. */
  readonly name?: string;
  /** An exported function that returns one. */
  readonly from?: string;
  readonly required?: Readonly<Record<string, Shape>>;
  /** Only options and settings have this, and any other key of theirs is unknown. */
  readonly optional?: Readonly<Record<string, Shape>>;
  /** Results that may be passed along as these options: the keys that each always has, and those it may have. */
  readonly results?: readonly (readonly [always: readonly string[], sometimes: readonly string[]])[];
}

export type SingleShape = Kind | ListShape | RecordShape;

/** An array is a union. */
export type Shape = SingleShape | readonly SingleShape[];

export interface Signature {
  readonly parameters: Readonly<Record<string, Shape>>;
  /** Whether the last parameter takes all further arguments. */
  readonly rest?: boolean;
  /** Whether it returns a promise, and so must reject rather than throw. */
  readonly async?: boolean;
  /** Makes an unknown option an error, unless it is among these: the options of functions that do a like job. */
  readonly strict?: readonly string[];
  /** Of the object that it returns. */
  readonly methods?: Readonly<Record<string, Signature>>;
}

export const alternativesOf = (shape: Shape): readonly SingleShape[] =>
  Array.isArray(shape) ? (shape as readonly SingleShape[]) : [shape as SingleShape];

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

export const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  isObject(value) && typeof value.then === 'function';

/** An object that is no array, typed array or promise. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  isObject(value) && !Array.isArray(value) && !ArrayBuffer.isView(value) && !isPromise(value);
