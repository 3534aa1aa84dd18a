// The `sonorant/audio` entry: reading, resampling, augmenting and synthesising audio.
export { toMono, type Audio } from '../audio/audio.js';
export { augmentAudio } from '../audio/augment.js';
export type { AugmentRange, AugmentSettings, NoiseKind } from '../audio/augment/settings.js';
export { compareChannels, type ChannelRelation } from '../audio/channels/compare-channels.js';
export { encodeWav, type EncodeWavOptions } from '../audio/encode-wav.js';
export { openAudio } from '../audio/open-audio.js';
export type { AudioInput, AudioReader, OpenAudioOptions, ReadAudioOptions } from '../audio/open-audio.js';
export type { Decoding } from '../audio/open-recording.js';
export { readAudio, type DecodedAudio } from '../audio/read-audio.js';
export { resample } from '../audio/resample.js';
export { SYNTHETIC_WORDS } from '../audio/synthesis/lexicon.js';
export { synthesiseSpeech } from '../audio/synthesis/synthesise-speech.js';
export type { SpokenUnit, SynthesiseSpeechOptions } from '../audio/synthesis/synthesise-speech.js';
export type { SyntheticSpeech } from '../audio/synthesis/synthesise-speech.js';
export type { AudioWarning, AudioWarningKind } from '../audio/warnings.js';
