import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SonorantError } from '../core/errors.js';
import { loadRecogniser } from '../speakers/load-recogniser.js';
import type { Recogniser } from '../speakers/recogniser-model.js';
import { PACKAGE_ROOT } from './addon.js';
import { BUNDLE_ADVICE, IS_BUNDLED } from './package-root.js';

/**
 * The recogniser that comes with the package, for 16 kHz speech. See docs/accuracy.md for its small training set.
 *
 * @example
 * ```ts
 * import { loadStarterRecogniser } from 'sonorant/speakers';
 *
 * console.log(loadStarterRecogniser().description);
 * ```
 */
export function loadStarterRecogniser(): Recogniser {
  const path = join(PACKAGE_ROOT, 'models', 'starter.safetensors');
  if (!IS_BUNDLED || existsSync(path)) return loadRecogniser(path);
  throw new SonorantError('missing-file', {
    problem: 'This bundle has no starter model.',
    remedy: BUNDLE_ADVICE,
  });
}
