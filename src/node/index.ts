// The `sonorant/node` entry: all of `sonorant`, with paths, threads and native kernels.
import './install.js';

export * from '../index.js';
export * from './checked/core.js';
export * from './checked/speakers.js';
// `sonorant` has these names too, and Node's own know the built-in models.
export { diarize, openRecogniser } from './checked/speakers.js';
