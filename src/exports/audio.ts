export { toMono, type Audio } from '../audio/audio.js';
export { encodeWav, type EncodeWavOptions } from '../audio/encode-wav.js';
export {
  openAudio,
  type AudioInput,
  type AudioReader,
  type OpenAudioOptions,
  type ReadAudioOptions,
} from '../audio/open-audio.js';
export { readAudio } from '../audio/read-audio.js';
export { resample } from '../audio/resample.js';
