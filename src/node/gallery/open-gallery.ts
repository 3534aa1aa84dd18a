// A gallery and a recogniser together: enrollment and decisions from recordings.
import { createLiveStream } from '../../speakers/live/live-stream.js';
import type { LiveScorer, LiveStream } from '../../speakers/live/live-types.js';
import { networkOf } from '../../speakers/recogniser-model.js';
import type { Identification, DecisionOptions, Verification } from '../../speakers/recogniser/decide.js';
import { checkEnrollment } from '../../speakers/recogniser/enroll.js';
import { ENROLLMENT_FORMS, hear } from '../../speakers/recogniser/hear.js';
import type { Heard } from '../../speakers/recogniser/heard.js';
import type { RecordingInput } from '../../speakers/recogniser/listener.js';
import type { ListeningOptions } from '../../speakers/recogniser/options.js';
import { liveEncoder, type LiveListenOptions } from '../../speakers/workers/listen.js';
import type { OpenRecogniser } from '../../speakers/workers/open-recogniser.js';
import { checkSearch } from './gallery-store.js';
import type { Enrollment, GalleryRecords, OpenGalleryOptions } from './gallery.js';
import { openHeardGallery, type HeardGallery } from './heard-gallery.js';
import { checkName } from './people.js';

export interface GalleryEnrollOptions extends ListeningOptions {
  /** Forgets the speaker's earlier recordings. */
  readonly replace?: boolean;
}

export interface GalleryIdentifyOptions extends DecisionOptions, ListeningOptions {
  /** The length of the ranking. 5 by default. */
  readonly top?: number;
}

export interface GalleryListenOptions extends LiveListenOptions {
  /** Who the audio claims to be. Nobody else can then be named. */
  readonly speaker?: string;
}

/** A speakers file, held open. Everyone in it stands for strangers, so `others` is only for background speech. */
export interface Gallery extends GalleryRecords {
  /** Enrolls a new speaker, or adds recordings to the one of this name. */
  enroll(
    name: string,
    recordings: readonly RecordingInput[],
    options?: GalleryEnrollOptions,
  ): Promise<Enrollment>;
  /** Whether a recording is of this speaker. It cannot tell a live voice from a replayed or cloned one. */
  verify(
    name: string,
    recording: RecordingInput,
    options?: DecisionOptions & ListeningOptions,
  ): Promise<Verification>;
  /** Who is in a recording, if anyone enrolled. The false-accept rate is that of naming anyone for a stranger. */
  identify(recording: RecordingInput, options?: GalleryIdentifyOptions): Promise<Identification>;
  /** The same for audio that is still arriving. Each look meets the gallery as it is then. */
  listen(options: GalleryListenOptions): Promise<LiveStream>;
}

/** Bad arguments are refused before any audio is encoded. */
export function withRecordings(opened: HeardGallery, recogniser: OpenRecogniser): Gallery & HeardGallery {
  const { model } = recogniser;

  async function hearTest(
    gallery: HeardGallery,
    input: RecordingInput,
    given: GalleryIdentifyOptions,
    name?: string,
  ): Promise<Heard> {
    checkSearch(model, given);
    // Only a network has forms to choose from, so other searches save the trip to the gallery's thread.
    const needsAsking = name !== undefined || networkOf(model) !== undefined;
    return hear(recogniser, input, given, needsAsking ? await gallery.testForms(name, given) : {});
  }

  return {
    ...opened,
    enroll: (name, inputs, given = {}) =>
      opened.during(async (gallery) => {
        gallery.checkWritable();
        checkEnrollment(model, checkName(name), Array.isArray(inputs) ? inputs.length : 0, {});
        const heard: Heard[] = [];
        for (const input of inputs)
          heard.push(await hear(recogniser, input, given, ENROLLMENT_FORMS, `Recording ${heard.length + 1}`));
        return gallery.enrollHeard(name, heard, given);
      }),
    verify: (name, input, given = {}) =>
      opened.during(async (gallery) =>
        gallery.verifyHeard(name, await hearTest(gallery, input, given, name), given),
      ),
    identify: (input, given = {}) =>
      opened.during(async (gallery) =>
        gallery.identifyHeard(await hearTest(gallery, input, given), { ...given, speaker: undefined }),
      ),
    async listen(given) {
      const options = { ...given };
      const { speaker, others, top, signal } = options;
      checkSearch(model, options);
      const encoder = liveEncoder(recogniser, await opened.testForms(speaker, options), options);
      const decide: LiveScorer<Heard>['decide'] = (heard, demand) =>
        opened.identifyHeard(heard, { ...demand, speaker, others, top, signal });
      return createLiveStream({ ...encoder, decide }, options);
    },
  };
}

/**
 * Opens a speakers file for changes and searches, in a thread of its own. Other processes may use it meanwhile. A file
 * that does not exist is made at the first enrollment.
 *
 * @example
 * ```ts
 * import { openGallery, openRecogniser } from 'sonorant/speakers';
 *
 * const recogniser = await openRecogniser('starter');
 * const gallery = await openGallery('team.safetensors', recogniser);
 * await gallery.enroll('anna', ['anna.wav']);
 * console.log((await gallery.identify('call.wav')).speaker);
 * await gallery.close();
 * await recogniser.close();
 * ```
 */
export async function openGallery(
  path: string,
  recogniser: OpenRecogniser,
  options: OpenGalleryOptions = {},
): Promise<Gallery> {
  return withRecordings(await openHeardGallery(path, recogniser.model, options), recogniser);
}
