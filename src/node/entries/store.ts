import '../install.js';

export * from '../../entries/store.js';
