import '../install.js';

export * from '../../entries/evaluation.js';
