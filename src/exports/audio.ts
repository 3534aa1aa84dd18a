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
export { SYNTHETIC_WORDS } from '../audio/synthesis/lexicon.js';
export {
  synthesiseSpeech,
  type SpokenUnit,
  type SynthesiseSpeechOptions,
  type SyntheticSpeech,
} from '../audio/synthesis/synthesise-speech.js';
export { writeSyntheticCorpus, type SyntheticCorpusOptions } from '../pipeline/synthetic-corpus.js';
export { augmentAudio } from '../audio/augment.js';
export type { AugmentRange, AugmentSettings, NoiseKind } from '../audio/augment/settings.js';
