import { afterAll, beforeAll, describe } from 'vitest';
import { availableVariants, loadKernels } from '../../src/node/addon.js';
import { useKernels } from '../../src/numeric/kernels.js';

/** Runs a suite once on each kernel variant that this machine has. */
export function describeEachVariant(name: string, suite: (variant: string) => void) {
  describe.each(availableVariants())(`${name} on %s`, (variant) => {
    beforeAll(() => useKernels(() => loadKernels(variant)));
    afterAll(() => useKernels(loadKernels));
    suite(variant);
  });
}
