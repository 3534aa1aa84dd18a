import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { isNarrow, kilohertz } from '../recogniser/heard.js';
import type { BranchStores } from './extract-branches.js';

/** The frequency in hertz that three quarters of these recordings reach. */
export function typicalBandwidth({ factOf }: BranchStores, rows: readonly number[]): number {
  return Float64Array.from(rows, (row) => factOf('bandwidth', row)).sort()[Math.floor(rows.length / 4)];
}

export function warnOfNarrow(
  { items, has, factOf }: BranchStores,
  trained: number,
  where: string,
  work: WorkOptions,
): void {
  const narrow = items[0].filter((_, row) => has(row) && isNarrow(factOf('bandwidth', row), trained)).length;
  if (narrow === 0) return;
  warn(
    work,
    `${where}: ${counted(narrow, 'recording has', 'recordings have')} a narrower band than the ${kilohertz(trained)} of the training data. Expect more errors on those.`,
    'narrow-band',
  );
}
