import '../install.js';

export * from '../../checked/speakers.js';
export { loadStarterRecogniser } from '../starter-model.js';
export { openRecogniser } from '../open-recogniser.js';
export { diarize } from '../diarize.js';
