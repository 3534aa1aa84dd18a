// Enrollment and decisions with no waiting, for classical models and audio in memory.
import { SonorantError } from '../../core/errors.js';
import { audioOf, type AudioInMemory, type Recording } from '../encoders/recording.js';
import { soundOf, type ChannelOption } from '../encoders/sound.js';
import { encodeStatistics } from '../encoders/statistics-encoder.js';
import type { Speaker } from '../gallery/speaker.js';
import { statisticsBranches, type Recogniser } from '../recogniser-model.js';
import {
  checkCandidates,
  identifyHeard,
  verifyHeard,
  type DecisionOptions,
  type Identification,
  type Verification,
} from './decide.js';
import { checkEnrollment, enrollHeard, type EnrollOptions } from './enroll.js';
import { heardOf, type Heard } from './heard.js';

function hear(recogniser: Recogniser, audio: AudioInMemory, unnamed: string, options: ChannelOption): Heard {
  const branches = statisticsBranches(recogniser);
  if (branches.length === 0) {
    throw new SonorantError('unsupported', {
      problem: 'This function is for classical models, and this model works on embeddings.',
      remedy: 'Use the methods of `await openRecogniser(model)`.',
    });
  }
  const where = (audio as Recording | undefined)?.name ?? unnamed;
  const sound = soundOf(audioOf(audio, where), recogniser.sampleRate, where, options);
  return heardOf(recogniser, sound, encodeStatistics(branches, sound));
}

/**
 * Enrolls a new speaker by name, or adds recordings to one already enrolled, which gives what enrolling from all
 * of them at once would. Audio of any rate and channels is converted. A clip with almost no speech is refused.
 *
 * @example
 * ```ts
 * import { readAudio } from 'sonorant/audio';
 * import { enroll, loadStarterRecogniser } from 'sonorant/speakers';
 *
 * const anna = enroll(loadStarterRecogniser(), 'anna', [await readAudio('anna.wav')]);
 * console.log(anna.warnings);
 * ```
 */
export function enroll(
  recogniser: Recogniser,
  speaker: string | Speaker,
  recordings: readonly AudioInMemory[],
  options: EnrollOptions = {},
): Speaker {
  checkEnrollment(recogniser, speaker, recordings?.length, options);
  const heard = recordings.map((audio, i) => hear(recogniser, audio, `Recording ${i + 1}`, options));
  return enrollHeard(recogniser, speaker, heard, options);
}

/**
 * Whether a recording is of this speaker. It cannot tell a live voice from a replayed or cloned one.
 *
 * @example
 * ```ts
 * import { readAudio } from 'sonorant/audio';
 * import { loadSpeakers, loadStarterRecogniser, verify } from 'sonorant/speakers';
 *
 * const [anna, ...others] = loadSpeakers('speakers.safetensors');
 * const { decision } = verify(loadStarterRecogniser(), anna, await readAudio('call.wav'), { others });
 * console.log(decision);
 * ```
 */
export function verify(
  recogniser: Recogniser,
  speaker: Speaker,
  audio: AudioInMemory,
  options: DecisionOptions = {},
): Verification {
  checkCandidates(recogniser, [speaker], options);
  return verifyHeard(recogniser, speaker, hear(recogniser, audio, 'The recording', options), options);
}

/**
 * Who of these speakers is in a recording, if any. The false-accept rate is that of naming anyone for a stranger.
 *
 * @example
 * ```ts
 * import { readAudio } from 'sonorant/audio';
 * import { identify, loadSpeakers, loadStarterRecogniser } from 'sonorant/speakers';
 *
 * const speakers = loadSpeakers('speakers.safetensors');
 * console.log(identify(loadStarterRecogniser(), speakers, await readAudio('call.wav')).speaker);
 * ```
 */
export function identify(
  recogniser: Recogniser,
  speakers: readonly Speaker[],
  audio: AudioInMemory,
  options: DecisionOptions = {},
): Identification {
  checkCandidates(recogniser, speakers, options);
  return identifyHeard(recogniser, speakers, hear(recogniser, audio, 'The recording', options), options);
}
