import { SonorantError } from '../errors.js';

/** Refuses a file that a later Sonorant wrote. Any other fault in `found` is left to the reader. */
export function refuseLaterVersion(where: string, found: unknown, latest: number): void {
  if (!(Number(found) > latest)) return;
  throw new SonorantError('unsupported', {
    where,
    problem: `It has format version ${Number(found)}, and this Sonorant reads up to ${latest}.`,
    remedy: 'Upgrade Sonorant.',
  });
}
