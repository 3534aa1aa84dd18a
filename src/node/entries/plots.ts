import '../install.js';

export * from '../../entries/plots.js';
