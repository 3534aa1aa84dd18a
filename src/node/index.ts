// The `sonorant/node` entry: all of `sonorant`, with paths, threads and native kernels.
import './install.js';

export * from '../index.js';
export * from './checked/core.js';
export * from './checked/speakers.js';
