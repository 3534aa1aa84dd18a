import { join } from 'node:path';
import { loadRecogniser, type Recogniser } from '../speakers/recogniser-model.js';
import { PACKAGE_ROOT } from './addon.js';

/** The recogniser that comes with the package, for 16 kHz speech. See docs/accuracy.md for its small training set. */
export function loadStarterRecogniser(): Recogniser {
  return loadRecogniser(join(PACKAGE_ROOT, 'models', 'starter.safetensors'));
}
