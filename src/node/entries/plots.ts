import '../install.js';

export * from '../../checked/plots.js';
