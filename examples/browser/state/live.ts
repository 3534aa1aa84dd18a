// Who is speaking now, from the microphone or from the sample conversation.
import { signal } from '@preact/signals';
import type { LiveEvent, LiveStream } from 'sonorant/speakers';
import { fileOf } from '../audio/clips.js';
import { microphone, playback, type Feed } from '../audio/microphone.js';
import { SAMPLE_CONVERSATION } from '../audio/samples.js';
import { plainError, type Failure } from '../wording.js';
import { addSamplePeople } from './enrollment.js';
import { createJob, type Run } from './job.js';
import { heardSeconds, listen, listening } from './listening.js';
import { gallery, type Gallery } from './people.js';
import { NOBODY, waitForGallery } from './settled-gallery.js';

export type LiveDecision = Extract<LiveEvent, { type: 'decision' }>;

/** The latest stretch of speech. Its answer stays through the pause, since it may come only as the stretch ends. */
export interface Speech {
  readonly isOver: boolean;
  /** Absent until there is enough to go on. */
  readonly decision?: LiveDecision;
  readonly scores?: Extract<LiveEvent, { type: 'scores' }>;
}

const MOST_TURNS_KEPT = 6;

export const following = createJob();
export const speech = signal<Speech>();
/** The people who are listened for. */
export const candidates = signal<readonly string[]>([]);
/** The latest speakers, oldest first, with times counted from the start of listening. */
export const liveTurns = signal<readonly LiveDecision[]>([]);

function show(event: LiveEvent, offset: number): void {
  if (event.type === 'speech-start') speech.value = { isOver: false };
  if (event.type === 'speech-end') speech.value = { ...speech.value, isOver: true };
  if (event.type === 'scores') speech.value = { isOver: false, ...speech.value, scores: event };
  if (event.type !== 'decision') return;
  speech.value = { isOver: false, ...speech.value, decision: event };
  if (event.decision === 'unsure' || liveTurns.value.at(-1)?.speaker === event.speaker) return;
  liveTurns.value = [...liveTurns.value, { ...event, start: offset + event.start }].slice(-MOST_TURNS_KEPT);
}

async function follow(feed: Feed, run: Run): Promise<void> {
  const isSample = feed !== microphone;
  if ((await waitForGallery(run)).speakersFor(isSample).length === 0) return run.note('warning', NOBODY);
  let current: { among: Gallery; stream: LiveStream; offset: number } | undefined;

  function showAll(events: Promise<readonly LiveEvent[]>): Promise<void> {
    const own = current;
    const isCurrent = (): boolean => own === current && own?.among === gallery.peek() && !run.signal.aborted;
    return events.then(
      (all) => all.forEach((event) => isCurrent() && show(event, own?.offset ?? 0)),
      (error: Failure) => {
        if (!isCurrent()) return;
        run.note(
          'error',
          error.code === 'limit'
            ? 'This device cannot keep up with this model. Try the starter.'
            : plainError(error),
        );
        listening.peek()?.stop();
      },
    );
  }

  run.report('Listening');
  await listen('live', feed, run.signal, (samples, sampleRate) => {
    const among = gallery.peek();
    // A stream has fixed people, so a change to them or to the model starts another.
    if (among !== current?.among) {
      const speakers = among?.speakersFor(isSample) ?? [];
      speech.value = current = undefined;
      candidates.value = speakers.map(({ name }) => name);
      if (among && speakers.length > 0) {
        const stream = among.recogniser.listen(speakers, {
          sampleRate,
          follow: true,
          signal: run.signal,
        });
        current = { among, stream, offset: heardSeconds.peek() - samples.length / sampleRate };
      }
    }
    if (current) void showAll(current.stream.push(samples));
  });
  run.signal.throwIfAborted();
  run.report('Finishing');
  if (current) await showAll(current.stream.finish());
}

function start(feedOf: (run: Run) => Feed | Promise<Feed>): void {
  speech.value = undefined;
  liveTurns.value = [];
  void following.start('Getting ready', async (run) => follow(await feedOf(run), run));
}

export const followMicrophone = (): void => start(() => microphone);

export function followSample(): void {
  addSamplePeople();
  start(async ({ signal }) => playback(await fileOf(SAMPLE_CONVERSATION, signal)));
}

export function stopFollowing(): void {
  const heard = listening.peek();
  if (heard?.owner === 'live') heard.stop();
  else following.reset();
}

export function clearLive(): void {
  following.reset();
  liveTurns.value = [];
}
