// An open gallery, for recordings that are already encoded.
import { resolve } from 'node:path';
import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import type { EncodeOptions } from '../../speakers/encoders/encoder.js';
import { checkSpeakerList } from '../../speakers/gallery/speaker-file.js';
import { checkSpeaker, type Speaker } from '../../speakers/gallery/speaker.js';
import type { Recogniser } from '../../speakers/recogniser-model.js';
import { verificationOf } from '../../speakers/recogniser/decide.js';
import type { DecisionOptions, Identification, Verification } from '../../speakers/recogniser/decide.js';
import type { Heard } from '../../speakers/recogniser/heard.js';
import { IS_BUNDLED } from '../package-root.js';
import { checkSearch, type SearchOptions } from './gallery-store.js';
import { inlineCalls, threadCalls } from './gallery-thread.js';
import type { Enrollment, GalleryCallOptions, GalleryRecords, OpenGalleryOptions } from './gallery.js';
import { checkName, whenUnlocked } from './people.js';

type Deciding = DecisionOptions & GalleryCallOptions;

export interface HeardGallery extends GalleryRecords {
  enrollHeard(
    name: string,
    heard: readonly Heard[],
    given?: GalleryCallOptions & { readonly replace?: boolean },
  ): Promise<Enrollment>;
  verifyHeard(name: string, heard: Heard, given?: Deciding): Promise<Verification>;
  /** With `speaker`, among that one alone. */
  identifyHeard(heard: Heard, given?: SearchOptions & GalleryCallOptions): Promise<Identification>;
  /** The forms in which to encode a test. Refuses an unknown name, or an empty gallery. */
  testForms(name?: string, given?: GalleryCallOptions): Promise<EncodeOptions>;
  /** Runs a job that calls the gallery. `close` waits for it. */
  during<Result>(job: (gallery: HeardGallery) => Promise<Result>): Promise<Result>;
  checkWritable(): void;
}

export function enrollmentOf({
  name,
  recordings,
  speechSeconds,
  warnings,
  warningCodes = [],
}: Speaker): Enrollment {
  return { name, recordings: recordings.length, speechSeconds, warnings, warningCodes };
}

export function checkExists(path: string, remedy: string): void {
  if (files().stat(path)) return;
  throw new SonorantError('missing-file', {
    where: path,
    problem: 'There is no such file, so nobody is enrolled.',
    remedy,
  });
}

/** With `inline`, its work is done on the calling thread. */
export async function openHeardGallery(
  path: string,
  model: Recogniser,
  { readOnly, inline = IS_BUNDLED, signal: opening }: OpenGalleryOptions & { readonly inline?: boolean } = {},
): Promise<HeardGallery> {
  if (readOnly) checkExists(path, 'Check the path.');
  const calls = inline ? inlineCalls(path, model) : threadCalls(resolve(path), model);
  const underWay = new Set<Promise<unknown>>();
  let closing: Promise<void> | undefined;

  function checkWritable(): void {
    if (!readOnly) return;
    const details = {
      where: path,
      problem: 'The gallery is open for reading only.',
      remedy: 'Open it without `readOnly`.',
    };
    throw new SonorantError('bad-option', details);
  }

  const change: typeof calls.call = (method, args, signal) => {
    checkWritable();
    return whenUnlocked(() => calls.call(method, args, signal), { signal });
  };

  async function unlessClosed<Result>(job: () => Promise<Result>): Promise<Result> {
    if (closing)
      throw new SonorantError('bad-option', { problem: 'The gallery is closed.', remedy: 'Open it again.' });
    const result = job();
    underWay.add(result);
    return result.finally(() => underWay.delete(result));
  }

  function search(heard: Heard, given: SearchOptions & GalleryCallOptions): Promise<Identification> {
    const { falseAcceptRate, threshold, others, top, speaker, signal } = given;
    checkSearch(model, given);
    return calls.call('search', [heard, { falseAcceptRate, threshold, others, top, speaker }], signal);
  }

  /** A job's own calls are not refused once the gallery is closing. */
  const galleryOf = (run: typeof unlessClosed): HeardGallery => ({
    count: ({ signal } = {}) => run(() => calls.call('count', [], signal)),
    list: ({ start, end, signal } = {}) => run(() => calls.call('list', [start, end], signal)),
    get: (name, { signal } = {}) => run(() => calls.call('get', [name], signal)),
    testForms: (name, { signal } = {}) => run(() => calls.call('testForms', [name], signal)),
    identifyHeard: (heard, given = {}) => run(() => search(heard, given)),
    verifyHeard: (speaker, heard, given) =>
      run(() => search(heard, { ...given, speaker }).then(verificationOf)),
    enrollHeard: (name, heard, { replace, signal } = {}) =>
      run(async () => {
        const draft = await calls.call('draft', [name, heard, { replace }], signal);
        return enrollmentOf((await change('commit', [[draft]], signal))[0]);
      }),
    put: (speakers, { signal } = {}) =>
      run(() => {
        for (const speaker of speakers) checkSpeaker(model, speaker);
        checkSpeakerList(speakers.map((speaker) => ({ ...speaker, name: checkName(speaker.name) })));
        return change('put', [speakers], signal);
      }),
    rename: (name, newName, { signal } = {}) => run(() => change('rename', [name, newName], signal)),
    remove: (name, { signal } = {}) => run(() => change('remove', [name], signal)),
    removeRecording: (name, fingerprint, { signal } = {}) =>
      run(() => change('removeRecording', [name, fingerprint], signal)),
    during: (job) => run(() => job(within)),
    checkWritable,
    close: () => (closing ??= Promise.allSettled(underWay).then(() => calls.close())),
  });
  const within = galleryOf(async (job) => job());

  try {
    await calls.call('count', [], opening);
  } catch (error) {
    await calls.close();
    throw error;
  }
  // The first search waits for this, and reports any fault in it.
  if (!inline) unlessClosed(() => calls.call('load', [])).catch(() => {});
  return galleryOf(unlessClosed);
}
