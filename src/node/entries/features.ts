import '../install.js';

export * from '../../checked/features.js';
