import type { GroupContents } from './group-contents.js';

/**
 * The part of each group, when each class is cut in order: its first groups go to the first part. All shares
 * are positive, and there are at least as many groups as shares.
 */
export function assignInOrder(
  { sizes, strata }: Pick<GroupContents, 'sizes' | 'strata'>,
  shares: readonly number[],
): Uint16Array {
  const parts = new Uint16Array(sizes.length);
  const totals = new Float64Array(shares.length);
  let seen = 0;
  for (const stratum of strata) {
    for (const group of stratum) seen += sizes[group];
    let next = 0;
    // Each cut aims at the running total, so that one class's rounding error is corrected by the next.
    let owed = 0;
    shares.forEach((share, part) => {
      owed += share * seen - totals[part];
      const emptyLater = totals.subarray(part + 1).filter((total) => total === 0).length;
      const end = stratum.length - (stratum.length >= shares.length ? emptyLater : 0);
      for (; next < end; next++) {
        const size = sizes[stratum[next]];
        const needed = part === shares.length - 1 || (totals[part] === 0 && stratum.length >= shares.length);
        if (!needed && size / 2 > owed + 1e-9) break;
        parts[stratum[next]] = part;
        totals[part] += size;
        owed -= size;
      }
    });
  }
  if (totals.every((total) => total > 0)) return parts;
  // Every class has too few groups to reach some part, so cut the whole as one.
  const all = Uint32Array.from(sizes.keys());
  return assignInOrder({ sizes, strata: [all] }, shares);
}
