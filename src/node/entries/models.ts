import '../install.js';

export * from '../../entries/models.js';
