// The `sonorant` entry: every subject. It runs in browsers too. Whatever an entry lists has to keep working for good.
export * from './checked/core.js';
export * from './checked/audio.js';
export * from './checked/corpus.js';
export * from './checked/features.js';
export * from './checked/store.js';
export * from './checked/data.js';
export * from './checked/models.js';
export * from './checked/evaluation.js';
export * from './checked/plots.js';
export * from './checked/speakers.js';
