// Who spoke when, in a recording of any length.
import { signal } from '@preact/signals';
import type { WorkEvent } from 'sonorant/core';
import type { Diarization, DiarizedRecording } from 'sonorant/speakers';
import { cutFile, fileOf, isSample, type Source } from '../audio/clips.js';
import { SAMPLE_CONVERSATION } from '../audio/samples.js';
import { plainWarning } from '../wording.js';
import { addSamplePeople } from './enrollment.js';
import { createJob, type Run } from './job.js';
import type { Gallery } from './people.js';
import { stopPlaying, togglePlaying } from './player.js';
import { waitForGallery } from './settled-gallery.js';

export type Turn = Diarization['turns'][number];

export interface Timeline extends DiarizedRecording {
  readonly file: File;
  readonly turns: readonly Turn[];
  /** The model and the people that it was made with. */
  readonly among: Gallery;
}

export const diarizing = createJob<Timeline>();
/** 0 leaves it to the model. */
export const peopleCount = signal(0);
let last: Source | undefined;

async function makeTimeline(source: Source, run: Run): Promise<Timeline> {
  const file = await fileOf(source, run.signal);
  function onEvent(event: WorkEvent): void {
    if (event.type === 'warning') run.note('warning', plainWarning(event.message, event.code));
    if (event.type !== 'progress') return;
    if (event.done < event.total) run.report(event.stage, event.done / event.total || undefined);
    else run.report('Telling the voices apart');
  }
  const among = await waitForGallery(run);
  const speakers = among.speakersFor(isSample(source));
  run.report(`Reading ${file.name}`);
  const { turns, recordings } = await among.recogniser.diarize(file, {
    speakers: speakers.length > 0 ? speakers : undefined,
    count: peopleCount.value || undefined,
    signal: run.signal,
    onEvent,
  });
  return { ...recordings[0], file, turns, among };
}

/** With no source, the last one again. */
export function diarize(source = last): void {
  if (!source) return;
  last = source;
  stopPlaying();
  void diarizing.start(`Reading ${source.name}`, (run) => makeTimeline(source, run));
}

export function diarizeSample(): void {
  addSamplePeople();
  diarize(SAMPLE_CONVERSATION);
}

export function clearTimeline(): void {
  last = undefined;
  diarizing.reset();
}

/** The library cuts it out, since browsers cannot play every format, and seek only roughly in an MP3. */
export function playTurn(file: File, turn: Turn): void {
  const { start, end, channel } = turn;
  togglePlaying(
    turn,
    async (signal) => (await cutFile(file, { start, seconds: end - start, channel }, signal)).wav,
  );
}
