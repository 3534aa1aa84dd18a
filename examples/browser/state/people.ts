// Everyone who has been added, and their voices for the model in use.
import { computed, effect, signal, untracked } from '@preact/signals';
import { decodeSpeaker, encodeSpeaker, type OpenRecogniser, type Speaker } from 'sonorant/speakers';
import { plainError } from '../wording.js';
import { createJob, type Run } from './job.js';
import { model } from './model.js';
import { updatePeople, type Person } from './storage.js';

/** Undefined until they have been read. */
export const people = signal<readonly Person[]>();
export const learning = createJob();
export const editing = createJob();

const otherTabs = new BroadcastChannel('sonorant-example');
const collator = new Intl.Collator('en', { sensitivity: 'accent' });

export const tidyName = (name: string): string => name.normalize().trim().replace(/\s+/g, ' ');

/** `ann` is `Ann`, but `René` is not `Rene`. */
export function findPerson(name: string, among = people.value ?? []): Person | undefined {
  return among.find((person) => collator.compare(person.name, tidyName(name)) === 0);
}

export const sameTakes = (a: Pick<Person, 'takes'>, b: Pick<Person, 'takes'>): boolean =>
  a.takes.length === b.takes.length && a.takes.every(({ id }, i) => id === b.takes[i].id);

export function speakerOf({ name, voices }: Person, recogniser: OpenRecogniser): Speaker | undefined {
  const bytes = voices[recogniser.model.id];
  return bytes && { ...decodeSpeaker(bytes), name };
}

export async function changePeople(change: Parameters<typeof updatePeople>[0]): Promise<void> {
  people.value = await updatePeople(change);
  otherTabs.postMessage('changed');
}

export function changePerson(
  id: string,
  change: (person: Person, all: readonly Person[]) => Person | undefined,
): Promise<void> {
  return changePeople((all) =>
    all.flatMap((person) => (person.id === id ? (change(person, all) ?? []) : person)),
  );
}

export function renamePerson(id: string, given: string): Promise<void> {
  return changePerson(id, (person, all) => {
    const [name, holder] = [tidyName(given), findPerson(given, all)];
    if (name === '') throw new Error('Type a name.');
    if (holder && holder.id !== id) throw new Error(`${holder.name} is here already. Choose another name.`);
    return { ...person, name };
  });
}

export const removePerson = (id: string): Promise<void> => changePerson(id, () => undefined);

/** Every voice was made from that recording too, so they all go, and are made again. */
export function removeTake(personId: string, takeId: string): Promise<void> {
  return changePerson(personId, (person) => {
    const takes = person.takes.filter(({ id }) => id !== takeId);
    return takes.length > 0 ? { ...person, takes, voices: {} } : undefined;
  });
}

/** Stands for a voice that must be made: of these recordings, by this model. */
const keyOf = ({ takes }: Person, recogniser: OpenRecogniser): string =>
  [recogniser.model.id, ...takes.map(({ id }) => id)].join();

/** By that key, why it could not be made. */
const failures = signal<Readonly<Record<string, string>>>({});

export const failureOf = (person: Person): string | undefined =>
  model.value && failures.value[keyOf(person, model.value.recogniser)];

const unlearnt = computed(() => {
  const id = model.value?.recogniser.model.id;
  return id === undefined
    ? []
    : (people.value ?? []).filter((person) => !person.voices[id] && !failureOf(person));
});

/**
 * Real people, or the synthetic ones. Thresholds rest on what the others would score, and robots are so unlike people
 * that in a mixed list every real stranger would stand out as a match.
 */
export function speakersOfKind(
  among: readonly Person[],
  recogniser: OpenRecogniser,
  isSample: boolean,
): Speaker[] {
  return among.flatMap(
    (person) => (Boolean(person.sample) === isSample && speakerOf(person, recogniser)) || [],
  );
}

export interface Gallery {
  readonly recogniser: OpenRecogniser;
  /** Those to compare real or synthetic audio with: its own kind, if there are any. */
  speakersFor(isSample: boolean): readonly Speaker[];
}

/** Undefined while the model has yet to learn someone. */
export const gallery = computed((): Gallery | undefined => {
  if (!model.value || !people.value || unlearnt.value.length > 0) return undefined;
  const { recogniser } = model.value;
  const [real, samples] = [false, true].map((kind) => speakersOfKind(people.value ?? [], recogniser, kind));
  return {
    recogniser,
    speakersFor: (isSample) => (real.length === 0 || (isSample && samples.length > 0) ? samples : real),
  };
});

async function learn(person: Person, recogniser: OpenRecogniser, { signal }: Run): Promise<void> {
  try {
    const speaker = await recogniser.enroll(
      person.name,
      person.takes.map(({ file }) => file),
      { signal },
    );
    const voice = { [recogniser.model.id]: encodeSpeaker(speaker) };
    await changePerson(person.id, (now) =>
      sameTakes(now, person) ? { ...now, voices: { ...now.voices, ...voice } } : now,
    );
  } catch (error) {
    if (!signal.aborted)
      failures.value = { ...failures.value, [keyOf(person, recogniser)]: plainError(error) };
  }
}

/** Reads the people, follows other tabs, and has each model learn whoever it does not know. */
export function restorePeople(): void {
  const read = async (): Promise<void> => void (people.value = await updatePeople((all) => all));
  otherTabs.onmessage = read;
  read().catch((error) => {
    people.value = [];
    editing.reset({ kind: 'error', text: plainError(error) });
  });
  const next = computed(
    () => model.value && unlearnt.value[0] && keyOf(unlearnt.value[0], model.value.recogniser),
  );
  effect(() => {
    const recogniser = next.value && model.value?.recogniser;
    untracked(() => {
      const [person] = unlearnt.value;
      if (recogniser)
        void learning.start(`Learning ${person.name}’s voice`, (run) => learn(person, recogniser, run));
      else learning.reset();
    });
  });
}
