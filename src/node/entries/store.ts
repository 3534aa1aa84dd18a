import '../install.js';

export * from '../../checked/store.js';
