import '../install.js';

export * from '../../checked/data.js';
