import { expect } from 'vitest';

/** The same JSON, with each number free to differ by under 0.005, as it may between kernel variants. */
export function nearly(value) {
  if (typeof value === 'number') return expect.closeTo(value, 2);
  if (typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(nearly);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, nearly(part)]));
}
