// Whose voice one recording holds. Any change to the question, the people or the model asks again.
import { effect, signal, untracked } from '@preact/signals';
import type { Identification } from 'sonorant/speakers';
import { clipOf, isSample, type Clip, type Source } from '../audio/clips.js';
import { SAMPLE_CHECKS } from '../audio/samples.js';
import { plainWarnings } from '../wording.js';
import { addSamplePeople } from './enrollment.js';
import { createJob, type Run } from './job.js';
import { gallery, people, speakerOf } from './people.js';
import { NOBODY, waitForGallery } from './settled-gallery.js';

export interface Answer extends Omit<Identification, 'speaker'> {
  readonly clip: Clip;
  /** Set if the question was "Is it …?". */
  readonly claimed?: string;
  /** How much a score must change to matter, for this model. */
  readonly scoreUnit: number;
}

export const checking = createJob<Answer>();
/** The id of the person asked about, or '' for anyone. */
export const claimedId = signal('');
export const falseAcceptRate = signal(0.01);

const asked = signal<{ readonly source: Source; clip?: Clip }>();
let samplesTried = 0;

async function answer(question: NonNullable<typeof asked.value>, run: Run): Promise<Answer | undefined> {
  const clip = (question.clip ??= await clipOf(question.source, run.signal));
  run.note('warning', ...clip.warnings);
  const { recogniser, speakersFor } = await waitForGallery(run);
  const speakers = speakersFor(isSample(question.source));
  if (speakers.length === 0) return void run.note('warning', NOBODY);

  run.report(`Checking ${clip.file.name}`);
  const person = people.value?.find(({ id }) => id === claimedId.value);
  const claimed = person && speakerOf(person, recogniser);
  // The others show what a stranger would score, which sharpens the threshold.
  const options = { others: speakers, falseAcceptRate: falseAcceptRate.value, signal: run.signal };
  const found = await recogniser.identify(claimed ? [claimed] : speakers, clip.file, options);
  run.note('warning', ...plainWarnings(found));
  return { ...found, clip, claimed: claimed?.name, scoreUnit: recogniser.model.impostors.tailScale };
}

effect(() => {
  const [question] = [asked.value, gallery.value, claimedId.value, falseAcceptRate.value] as const;
  if (question)
    untracked(() => void checking.start(`Reading ${question.source.name}`, (run) => answer(question, run)));
});

export function check(source: Source): void {
  asked.value = { source };
}

export function checkSample(): void {
  addSamplePeople();
  check(SAMPLE_CHECKS[samplesTried++ % SAMPLE_CHECKS.length]);
}

export function clearCheck(): void {
  asked.value = undefined;
  checking.reset();
}
