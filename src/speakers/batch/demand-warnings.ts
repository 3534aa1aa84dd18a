import { warn, type WorkOptions } from '../../core/work/work.js';
import type { Demand } from '../decisions/verdict.js';

/** What is doubtful about the rate asked of many trials. Their totals alone would not show why nobody was accepted. */
export function warnOfDemand(work: WorkOptions, { cautions, isSupported }: Demand): void {
  for (const { code, message } of cautions) {
    const isRefusal = code === 'rough-rate' && !isSupported;
    const outcome = ' Until then this model accepts nobody, and answers unsure to a score that passes.';
    warn(work, isRefusal ? message + outcome : message, code);
  }
}
