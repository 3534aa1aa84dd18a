import '../install.js';

export * from '../../checked/evaluation.js';
