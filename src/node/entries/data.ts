import '../install.js';

export * from '../../entries/data.js';
