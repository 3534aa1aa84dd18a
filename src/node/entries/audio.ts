import '../install.js';

export * from '../../entries/audio.js';
