// Adds recordings to people, one at a time and in order, so that a bad one costs only itself.
import { encodeSpeaker, type OpenRecogniser } from 'sonorant/speakers';
import { clipOf, isSample, type Clip, type Source } from '../audio/clips.js';
import { SAMPLE_PEOPLE } from '../audio/samples.js';
import { counted, plainError, plainWarnings } from '../wording.js';
import { createJob, until, type Run } from './job.js';
import { model } from './model.js';
import {
  changePeople,
  findPerson,
  people,
  sameTakes,
  speakerOf,
  speakersOfKind,
  tidyName,
} from './people.js';
import type { Person } from './storage.js';

interface Batch {
  readonly name: string;
  readonly sources: readonly Source[];
  /** Whom they go to, once there is such a person. A change of name meanwhile does not split them. */
  personId?: string;
  /** How many have been tried. */
  tried: number;
}

export const enrolling = createJob();
let queue: Batch[] = [];

function personOf({ name, personId }: Batch, among: readonly Person[]): Person | undefined {
  return personId ? among.find(({ id }) => id === personId) : findPerson(name, among);
}

async function addClip(
  batch: Batch,
  { file, seconds }: Clip,
  recogniser: OpenRecogniser,
  { signal }: Run,
): Promise<string[]> {
  const all = people.value ?? [];
  const person = personOf(batch, all);
  const { takes = [], name = batch.name } = person ?? {};
  const known = person && speakerOf(person, recogniser);
  const isSynthetic = batch.sources.every(isSample);
  const others = speakersOfKind(
    all.filter((other) => other !== person),
    recogniser,
    isSynthetic,
  );
  const files = [...(known ? [] : takes.map((take) => take.file)), file];
  const speaker = await recogniser.enroll(known ?? name, files, { others, signal });
  if (speaker.warningCodes?.includes('repeated-recording'))
    throw new Error(`${file.name}: ${name} has this recording already.`);

  await changePeople((now) => {
    signal.throwIfAborted();
    const found = personOf(batch, now);
    if (!found && batch.personId) throw new Error(`${file.name}: ${name} was removed meanwhile.`);
    const number = (now.at(-1)?.number ?? -1) + 1;
    const before = found ?? {
      id: crypto.randomUUID(),
      name,
      number,
      takes: [],
      ...(isSynthetic && { sample: name }),
    };
    const after = {
      ...before,
      takes: [...before.takes, { id: crypto.randomUUID(), file, seconds }],
      voices: sameTakes(before, { takes }) ? { [recogniser.model.id]: encodeSpeaker(speaker) } : {},
    };
    batch.personId = after.id;
    return found ? now.map((one) => (one === found ? after : one)) : [...now, after];
  });
  // The next recording may cure too little speech.
  const isLast = batch.tried === batch.sources.length - 1;
  return plainWarnings(speaker).filter((_, i) => isLast || speaker.warningCodes?.[i] !== 'little-speech');
}

async function addBatch(batch: Batch, run: Run): Promise<void> {
  const { sources } = batch;
  const name = (): string => personOf(batch, people.value ?? [])?.name ?? batch.name;
  let added = 0;
  for (const source of sources) {
    run.report(
      `Adding ${source.name} to ${name()}`,
      sources.length > 1 ? batch.tried / sources.length : undefined,
    );
    try {
      const clip = await clipOf(source, run.signal);
      const warnings = await addClip(batch, clip, (await until(model, run.signal)).recogniser, run);
      run.note('warning', ...clip.warnings, ...warnings);
      added++;
    } catch (error) {
      run.signal.throwIfAborted();
      run.note('error', `Not added. ${plainError(error)}`);
    }
    batch.tried++;
  }
  const share = added < sources.length ? `${added} of ` : '';
  if (added > 0) run.note('done', `Added ${share}${counted(sources.length, 'recording')} to ${name()}.`);
}

/** `name` is fixed now, whatever is typed while the recordings are read. */
export function addRecordings(name: string, sources: readonly Source[]): void {
  if (queue.push({ name: tidyName(name), sources, personId: findPerson(name)?.id, tried: 0 }) > 1) return;
  const own = queue;
  void enrolling.start('Adding', async (run) => {
    for (; own.length > 0; own.shift()) await addBatch(own[0], run);
  });
}

/** Adds those of the synthetic people who are neither here nor on their way. */
export function addSamplePeople(): void {
  for (const { name, sources } of SAMPLE_PEOPLE) {
    const isHere = findPerson(name) ?? people.value?.find(({ sample }) => sample === name);
    if (!isHere && !queue.some((batch) => batch.name === name)) addRecordings(name, sources);
  }
}

export function cancelEnrollment(): void {
  const left = queue.reduce((count, { sources, tried }) => count + sources.length - tried, 0);
  queue = [];
  const text = `Cancelled, with ${counted(left, 'recording')} not added.`;
  enrolling.reset(...(left > 0 ? [...enrolling.notes.peek(), { kind: 'warning', text } as const] : []));
}
