// The `sonorant` entry: every subject. It runs in browsers too. Whatever an entry lists has to keep working for good.
export * from './entries/core.js';
export * from './entries/audio.js';
export * from './entries/corpus.js';
export * from './entries/features.js';
export * from './entries/store.js';
export * from './entries/data.js';
export * from './entries/models.js';
export * from './entries/evaluation.js';
export * from './entries/plots.js';
export * from './entries/speakers.js';
