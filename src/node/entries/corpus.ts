import '../install.js';

export * from '../../checked/corpus.js';
