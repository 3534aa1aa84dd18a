// The file of enrolled speakers.
import { Option } from 'commander';
import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { listSome } from '../../core/text/text.js';
import { galleryFile } from '../../node/gallery/gallery-file.js';
import { checkExists, openHeardGallery, type HeardGallery } from '../../node/gallery/heard-gallery.js';
import { listPeople } from '../../node/gallery/people.js';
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

export function checkEnrolled({ speakers }: SpeakerFlags): void {
  checkExists(speakers, 'Run `sonorant enroll` first, or name the file with --speakers.');
}

function otherModel(flags: SpeakerFlags): SonorantError {
  return new SonorantError('mismatch', {
    where: flags.speakers,
    problem: `Its speakers were enrolled with another model than ${modelName(flags)}.`,
    remedy: 'Name that model with --model or --encoder, or enroll them again into a new --speakers file.',
  });
}

/** Every speaker of the file, which must exist and belong to this recogniser. */
export function speakersOf(flags: SpeakerFlags, recogniser: Recogniser): Speaker[] {
  checkEnrolled(flags);
  const speakers = loadSpeakers(flags.speakers);
  if (speakers.every((speaker) => speaker.recogniser === recogniser.id)) return speakers;
  throw otherModel(flags);
}

/** Runs a job on the gallery. Its errors name the model as the flags do, and for an unknown name, who is there. */
export async function withGalleryErrors<Result>(
  flags: SpeakerFlags,
  job: () => Promise<Result>,
): Promise<Result> {
  try {
    return await job();
  } catch (error) {
    if (!(error instanceof SonorantError)) throw error;
    const { code, where, problem, reason } = error;
    if (reason === 'other-model') throw otherModel(flags);
    if (reason !== 'unknown-speaker' || files().stat(flags.speakers)?.kind !== 'file') throw error;
    const names = listPeople(galleryFile(flags.speakers)).map(({ name }) => name);
    const remedy = names.length > 0 ? `Name one of: ${listSome(names, 12)}.` : 'Run `sonorant enroll` first.';
    throw new SonorantError(code, { where, problem, remedy, reason });
  }
}

/** The file as a gallery to read, on this thread. It must exist and belong to this recogniser. */
export function galleryOf(flags: SpeakerFlags, recogniser: Recogniser): Promise<HeardGallery> {
  checkEnrolled(flags);
  return withGalleryErrors(flags, () =>
    openHeardGallery(flags.speakers, recogniser, { readOnly: true, inline: true }),
  );
}
