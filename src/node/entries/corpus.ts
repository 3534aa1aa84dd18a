import '../install.js';

export * from '../../entries/corpus.js';
