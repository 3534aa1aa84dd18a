// A gallery with its model, on the calling thread: enrollment and decisions from recordings that are already encoded.
import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import { crowdOf, joinCrowds } from '../../speakers/decisions/crowd.js';
import { demandOf } from '../../speakers/decisions/verdict.js';
import type { EncodeOptions } from '../../speakers/encoders/encoder.js';
import { readSpeaker } from '../../speakers/gallery/read-entry.js';
import { checkSpeaker, type Speaker } from '../../speakers/gallery/speaker.js';
import type { Recogniser } from '../../speakers/recogniser-model.js';
import {
  identifyAmong,
  identifyClaimed,
  type DecisionOptions,
  type Identification,
} from '../../speakers/recogniser/decide.js';
import { enrollAmong } from '../../speakers/recogniser/enroll.js';
import type { Heard } from '../../speakers/recogniser/heard.js';
import { changesOf, completed, withoutRecording, type Draft } from './drafts.js';
import { galleryFile, type View } from './gallery-file.js';
import { checkName, entryNamed, listPeople, removePerson, renamePerson, type Person } from './people.js';
import { storedCrowds, type StoredCrowd } from './stored-crowd.js';

export interface DraftOptions {
  readonly replace?: boolean;
  /** New speakers to compare this one with besides the gallery's, or `none` for no comparison at all. */
  readonly others?: readonly Speaker[] | 'none';
}

export interface SearchOptions extends DecisionOptions {
  /** The one speaker who is claimed. */
  readonly speaker?: string;
  readonly top?: number;
}

export interface GalleryStore {
  /** Reads every row now, so that the first search is as quick as the next. */
  load(): void;
  count(): number;
  list(start?: number, end?: number): Person[];
  get(name: string): Speaker | undefined;
  /** The forms in which to encode a test of one speaker, or of everyone. */
  testForms(name?: string): EncodeOptions;
  search(heard: Heard, options: SearchOptions): Identification;
  /** Prepares an enrollment, which takes no lock. */
  draft(name: string, heard: readonly Heard[], options: DraftOptions): Draft;
  /** Stores them together, and returns each speaker as stored. */
  commit(drafts: readonly Draft[]): Speaker[];
  put(speakers: readonly Speaker[]): void;
  rename(name: string, newName: string): void;
  remove(name: string): void;
  removeRecording(name: string, fingerprint: string): void;
}

const DEFAULT_TOP = 5;

export function checkSearch(
  model: Recogniser,
  { top = DEFAULT_TOP, others = [], ...options }: SearchOptions,
): void {
  checkInteger('top', top, 1);
  for (const speaker of others) checkSpeaker(model, speaker);
  demandOf(model, options);
}

export function galleryStore(path: string, model: Recogniser, keepsRows = false): GalleryStore {
  const file = galleryFile(path);
  const crowdAt = storedCrowds(model, keepsRows);

  function checked(view: View): View {
    if ([...view.roster.recognisers.keys()].every((id) => id === model.id)) return view;
    throw new SonorantError('mismatch', {
      where: path,
      problem: 'Its speakers were enrolled with another model.',
      remedy: 'Use that model, or enroll them again into a new file.',
      reason: 'other-model',
    });
  }

  function read<Result>(look: (view: View, crowd: StoredCrowd) => Result): Result {
    return file.read((view) => look(checked(view), crowdAt(view)));
  }

  function checkAnyone({ roster }: View): void {
    if (roster.size > 0) return;
    const details = { where: path, problem: 'Nobody is enrolled.', remedy: 'Enroll someone first.' };
    throw new SonorantError('bad-option', { ...details, reason: 'nobody-enrolled' });
  }

  /** Replaces whoever has their names. */
  const store = (plan: (view: View) => readonly Speaker[]): void =>
    file.change((view) => changesOf(view, plan(checked(view))));

  return {
    load: () => read((_, crowd) => void [...crowd.blocks(false)]),
    count: () => read(({ roster }) => roster.size),
    list: (start, end) => listPeople(file, start, end),
    get: (name) =>
      read(({ source, roster }) => {
        const entry = roster.find(name);
        return entry && readSpeaker(source, entry);
      }),
    testForms: (name) =>
      read((view) => {
        if (name !== undefined) return { narrowed: entryNamed(view, name).label.bands === 'narrow' };
        checkAnyone(view);
        return { narrowed: view.roster.narrowCount > 0 };
      }),
    search: (heard, { speaker: name, top = DEFAULT_TOP, ...options }) =>
      read((view, crowd) => {
        if (name !== undefined)
          return identifyClaimed(
            model,
            { speaker: crowd.speakerOf(entryNamed(view, name)), crowd },
            heard,
            options,
          );
        checkAnyone(view);
        return identifyAmong(model, crowd, heard, { ...options, top });
      }),
    draft: (name, heard, { replace = false, others = [] }) =>
      read(({ roster }, crowd) => {
        const entry = roster.find(name);
        const base = entry && !replace ? crowd.speakerOf(entry) : undefined;
        const compared = others === 'none' ? crowdOf(model, []) : joinCrowds(crowd, crowdOf(model, others));
        const speaker = enrollAmong(model, base ?? checkName(name), heard, compared);
        return { speaker, replace, isNew: !entry, kept: base?.recordings.length ?? 0 };
      }),
    commit(drafts) {
      let speakers: Speaker[] = [];
      store((view) => (speakers = drafts.map((draft) => completed(model, view, draft))));
      return speakers;
    },
    put: (speakers) => store(() => speakers),
    rename: (name, newName) => renamePerson(file, name, newName),
    remove: (name) => removePerson(file, name),
    removeRecording: (name, fingerprint) =>
      store((view) => [
        withoutRecording(model, readSpeaker(view.source, entryNamed(view, name)), fingerprint),
      ]),
  };
}
