import '../install.js';

export * from '../../checked/models.js';
