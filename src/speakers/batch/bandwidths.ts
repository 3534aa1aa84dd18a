import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { isNarrow, kilohertz } from '../encoders/listen.js';
import type { BranchStores } from './extract-branches.js';

function bandwidthsOf({ stores, items }: BranchStores, rows: readonly number[]): Float64Array {
  return Float64Array.from(rows, (row) => stores[0].read(items[0][row], { array: 'bandwidth' }).data[0]);
}

/** The frequency in hertz that three quarters of these recordings reach. */
export function typicalBandwidth(features: BranchStores, rows: readonly number[]): number {
  return bandwidthsOf(features, rows).sort()[Math.floor(rows.length / 4)];
}

export function warnOfNarrow(
  features: BranchStores,
  trained: number,
  where: string,
  work: WorkOptions,
): void {
  const rows = Array.from(features.items[0].keys()).filter(features.has);
  const narrow = bandwidthsOf(features, rows).filter((bandwidth) => isNarrow(bandwidth, trained)).length;
  if (narrow === 0) return;
  warn(
    work,
    `${where}: ${counted(narrow, 'recording has', 'recordings have')} a narrower band than the ${kilohertz(trained)} of the training data. Expect more errors on those.`,
  );
}
