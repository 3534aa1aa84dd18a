// The `sonorant/node` entry: all of `sonorant`, with paths, threads and native kernels.
import './install.js';

export * from '../index.js';
export * from './checked/core.js';
export * from './checked/speakers.js';
// `sonorant` has this name too, and Node's own knows the built-in models.
export { openRecogniser } from './checked/speakers.js';
