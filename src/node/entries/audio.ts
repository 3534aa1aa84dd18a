import '../install.js';

export * from '../../checked/audio.js';
