// The file of enrolled speakers.
import { Option } from 'commander';
import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { listSome } from '../../core/text/text.js';
import { loadSpeakers } from '../../speakers/gallery/speaker-file.js';
import type { Speaker } from '../../speakers/gallery/speaker.js';
import type { Recogniser } from '../../speakers/recogniser-model.js';
import { modelName, type RecogniserFlags } from './recogniser-flags.js';

export interface SpeakerFlags extends RecogniserFlags {
  readonly speakers: string;
}

export const SPEAKERS_FILE = 'speakers.safetensors';

export function speakersFlag(): Option {
  return new Option('--speakers <file>', 'the file of enrolled speakers').default(SPEAKERS_FILE);
}

/** The speakers of the file, which must exist and belong to this recogniser. */
export function speakersOf(flags: SpeakerFlags, recogniser: Recogniser): Speaker[] {
  const { speakers: path } = flags;
  if (!files().stat(path)) {
    throw new SonorantError('missing-file', {
      where: path,
      problem: 'There is no such file, so nobody is enrolled.',
      remedy: 'Run `sonorant enroll` first, or name the file with --speakers.',
    });
  }
  const speakers = loadSpeakers(path);
  if (speakers.every((speaker) => speaker.recogniser === recogniser.id)) return speakers;
  throw new SonorantError('mismatch', {
    where: path,
    problem: `Its speakers were enrolled with another model than ${modelName(flags)}.`,
    remedy: 'Name that model with --model or --encoder, or enroll them again into a new --speakers file.',
  });
}

/** Names match whichever way their accents were typed. */
export function findSpeaker(speakers: readonly Speaker[], name: string, flags: SpeakerFlags): Speaker {
  const found = speakers.find((speaker) => speaker.name.normalize() === name.normalize());
  if (found) return found;
  const names = speakers.map((speaker) => speaker.name);
  throw new SonorantError('bad-option', {
    where: flags.speakers,
    problem: `"${name}" is not enrolled.`,
    remedy: names.length > 0 ? `Name one of: ${listSome(names, 12)}.` : 'Run `sonorant enroll` first.',
  });
}
