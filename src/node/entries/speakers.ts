import '../install.js';

export * from '../../entries/speakers.js';
export { loadStarterRecogniser } from '../starter-model.js';
