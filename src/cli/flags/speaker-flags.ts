// What enroll, verify, identify and score have in common.
import { InvalidArgumentError, Option } from 'commander';
import { readAudio } from '../../audio/read-audio.js';
import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { listSome } from '../../core/text/text.js';
import { loadStarterRecogniser } from '../../node/starter-model.js';
import { DEFAULT_FALSE_ACCEPT_RATE } from '../../speakers/recogniser/decide.js';
import type { Recording, Speaker } from '../../speakers/gallery/enroll.js';
import { loadRecogniser, type Recogniser } from '../../speakers/recogniser-model.js';
import { loadSpeakers } from '../../speakers/gallery/speaker-file.js';
import { progressDisplay } from '../progress.js';

export interface SpeakerFlags {
  readonly model?: string;
  readonly speakers: string;
}

export const SPEAKERS_FILE = 'speakers.safetensors';

export function modelFlag(): Option {
  return new Option('--model <path>', "a run's folder or its model.safetensors (default: the starter model)");
}

export function speakersFlag(): Option {
  return new Option('--speakers <file>', 'the file of enrolled speakers').default(SPEAKERS_FILE);
}

export function falseAcceptFlag(): Option {
  return new Option('--false-accept-rate <rate>', 'how often a stranger may be accepted, as 0.01 or 1%')
    .default(DEFAULT_FALSE_ACCEPT_RATE)
    .argParser((text) => {
      const rate = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text);
      if (rate > 0 && rate < 1) return rate;
      throw new InvalidArgumentError('Give a fraction between 0 and 1, or a percentage such as 1%.');
    });
}

/** A run's folder stands for its model. */
function modelPath(path: string): string {
  return files().stat(path)?.kind === 'folder' ? files().path.join(path, 'model.safetensors') : path;
}

export function recogniserOf({ model }: Pick<SpeakerFlags, 'model'>): Recogniser {
  return model === undefined ? loadStarterRecogniser() : loadRecogniser(modelPath(model));
}

/** The speakers of the file, which must exist and belong to this recogniser. */
export function speakersOf({ speakers: path, model }: SpeakerFlags, recogniser: Recogniser): Speaker[] {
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
    problem: `Its speakers were enrolled with another model than ${model ?? 'the starter model'}.`,
    remedy: 'Name that model with --model, or enrol them again into a new --speakers file.',
  });
}

export async function readRecording(path: string, { sampleRate }: Recogniser): Promise<Recording> {
  return {
    ...(await readAudio(path, { channel: 'mix', sampleRate, onEvent: progressDisplay().onEvent })),
    name: path,
  };
}

export function printWarnings(warnings: readonly string[]): void {
  const display = progressDisplay();
  for (const message of warnings) display.onEvent({ type: 'warning', message });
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
