import { afterAll, beforeAll, describe } from 'vitest';
import { availableVariants, loadKernels } from '../../src/node/addon.js';
import { useKernels } from '../../src/numeric/kernels.js';
import { pipedKernels } from '../kernels/piped-kernels.js';

/** Set by scripts/check-kernels.js: the command, as JSON, that serves the arm64 build. */
const arm64Host = process.env.SONORANT_TEST_ARM64_HOST;

/** Runs a suite once on each kernel variant that this machine has. */
export function describeEachVariant(name: string, suite: (variant: string) => void) {
  describe.each(arm64Host ? ['arm64'] : availableVariants())(`${name} on %s`, (variant) => {
    beforeAll(() => {
      const piped = arm64Host ? pipedKernels(JSON.parse(arm64Host)) : undefined;
      useKernels(() => piped ?? loadKernels(variant));
      return piped?.close;
    });
    afterAll(() => useKernels(loadKernels));
    suite(variant);
  });
}
