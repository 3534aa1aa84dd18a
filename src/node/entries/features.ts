import '../install.js';

export * from '../../entries/features.js';
