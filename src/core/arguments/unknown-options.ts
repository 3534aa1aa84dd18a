import leven from 'leven';
import { alternativesOf, isRecord, type RecordShape, type Shape } from './shape.js';
import { isOfSort } from './wrong-type.js';

export interface UnknownOption {
  /** The options that it is nested in, such as `augment.`. */
  readonly prefix: string;
  readonly key: string;
  /** The options that it could have been. */
  readonly known: readonly string[];
}

/** These change no result, so programs pass one set of them to everything. */
const WORK_OPTIONS = ['executor', 'signal', 'onEvent'];

function fieldOf({ required, optional }: RecordShape, key: string): Shape | undefined {
  if (optional && Object.hasOwn(optional, key)) return optional[key];
  return required && Object.hasOwn(required, key) ? required[key] : undefined;
}

function isPartOfResult(record: object, { results = [] }: RecordShape, key: string): boolean {
  return results.some(
    ([always, sometimes]) =>
      (always.includes(key) || sometimes.includes(key)) && always.every((one) => one in record),
  );
}

/** Adds to `found` each key of these options, and of the settings nested in them, that nothing will read. */
export function findUnknownOptions(value: unknown, shape: Shape, found: UnknownOption[], prefix = ''): void {
  if (typeof value !== 'object' || value === null) return;
  const candidates: RecordShape[] = [];
  for (const alternative of alternativesOf(shape)) {
    if (!isOfSort(value, alternative)) continue;
    if (typeof alternative === 'string') return;
    if (!('each' in alternative)) {
      // It may be data, which can have any further keys.
      if (!alternative.optional) return;
      candidates.push(alternative);
    } else if (Array.isArray(value) && holdsOptions(alternative.each)) {
      for (const element of value) findUnknownOptions(element, alternative.each, found, prefix);
    }
  }
  if (candidates.length === 0 || !isRecord(value)) return;
  for (const key of Object.keys(value)) {
    let field: Shape | undefined;
    for (const candidate of candidates) field ??= fieldOf(candidate, key);
    if (field) {
      if (typeof value[key] === 'object') findUnknownOptions(value[key], field, found, `${prefix}${key}.`);
    } else if (
      value[key] !== undefined &&
      !WORK_OPTIONS.includes(key) &&
      !candidates.some((one) => isPartOfResult(value, one, key))
    ) {
      const known = candidates.flatMap(({ required, optional }) => Object.keys({ ...required, ...optional }));
      found.push({ prefix, key, known: [...new Set(known)] });
    }
  }
}

export function holdsOptions(shape: Shape): boolean {
  return alternativesOf(shape).some(
    (one) => typeof one !== 'string' && ('each' in one ? holdsOptions(one.each) : one.optional !== undefined),
  );
}

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '');

/** The known option that the key is a misspelling, a part or an extension of, if there is one. */
export function nearestOption({ key, known }: UnknownOption): string | undefined {
  const given = lettersOf(key);
  let nearest: { name: string; distance: number } | undefined;
  for (const name of known) {
    const [shorter, longer] = [given, lettersOf(name)].sort((a, b) => a.length - b.length);
    const distance = leven(shorter, longer);
    const isNear =
      distance <= Math.ceil(shorter.length / 4) || (shorter.length >= 4 && longer.includes(shorter));
    if (isNear && distance < (nearest?.distance ?? Infinity)) nearest = { name, distance };
  }
  return nearest?.name;
}
