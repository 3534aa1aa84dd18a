import { SonorantError } from './errors.js';

function refuse(name: string, value: unknown, wanted: string): never {
  const shown = typeof value === 'string' ? JSON.stringify(value) : String(value);
  throw new SonorantError('bad-option', { problem: `${name} is ${shown}.`, remedy: `Give ${wanted}.` });
}

function describeRange(least: number, most: number): string {
  if (most < Infinity) return ` from ${least} to ${most}`;
  return least > -Infinity ? ` of at least ${least}` : '';
}

/** Returns `value` if it is a whole number in the range, ends included. */
export function checkInteger(name: string, value: number, least = 0, most = Infinity): number {
  if (Number.isSafeInteger(value) && value >= least && value <= most) return value;
  return refuse(name, value, `a whole number${describeRange(least, most)}`);
}

/** Returns `value` if it is a finite number in the range, ends included. */
export function checkNumber(name: string, value: number, least = -Infinity, most = Infinity): number {
  if (Number.isFinite(value) && value >= least && value <= most) return value;
  return refuse(name, value, `a number${describeRange(least, most)}`);
}

export function checkChoice<Choice extends string>(
  name: string,
  value: string,
  choices: readonly Choice[],
): Choice {
  return choices.find((choice) => choice === value) ?? refuse(name, value, `one of: ${choices.join(', ')}`);
}
