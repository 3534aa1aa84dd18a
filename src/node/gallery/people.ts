// What can be done to a gallery without its model: listing, renaming and removing.
import { setTimeout as sleep } from 'node:timers/promises';
import { SonorantError } from '../../core/errors.js';
import { throwIfCancelled } from '../../core/work/executor.js';
import { note, type WorkOptions } from '../../core/work/work.js';
import { encodeEntry } from '../../speakers/gallery/entry.js';
import { readSpeaker } from '../../speakers/gallery/read-entry.js';
import type { Entry } from '../../speakers/gallery/roster.js';
import type { GalleryFile, View } from './gallery-file.js';

/** An enrolled speaker, as a gallery lists them. */
export interface Person {
  readonly name: string;
  /** How many. */
  readonly recordings: number;
  readonly speechSeconds: number;
}

const MOST_WAIT_MILLISECONDS = 30_000;

/** Runs a change, again and again while another writer has the file. */
export async function whenUnlocked<Result>(
  change: () => Result | Promise<Result>,
  work: WorkOptions,
): Promise<Result> {
  let isNoted = false;
  for (const started = performance.now(); ; await sleep(10)) {
    throwIfCancelled(work.signal);
    try {
      return await change();
    } catch (error) {
      if (!(error instanceof SonorantError) || error.reason !== 'locked') throw error;
      if (performance.now() - started > MOST_WAIT_MILLISECONDS) throw error;
      if (!isNoted) note(work, `${error.where}: ${error.problem} Waiting for it.`);
      isNoted = true;
    }
  }
}

export function checkName(name: string): string {
  if (name.trim() !== '') return name.normalize();
  throw new SonorantError('bad-option', { problem: "The speaker's name is empty.", remedy: 'Give a name.' });
}

/** The message names nobody else, since a service may pass it on to its own users. */
export function entryNamed({ source, roster }: View, name: string): Entry {
  const entry = roster.find(name);
  if (entry) return entry;
  throw new SonorantError('bad-option', {
    where: source.name,
    problem: `"${name}" is not enrolled.`,
    remedy: 'Check the name, or enroll them first.',
    reason: 'unknown-speaker',
  });
}

export function listPeople(file: GalleryFile, start?: number, end?: number): Person[] {
  return file.read(({ roster }) =>
    roster
      .entries()
      .slice(start, end)
      .map(({ label: { name, recordings, speechSeconds } }) => ({ name, recordings, speechSeconds })),
  );
}

export function removePerson(file: GalleryFile, name: string): void {
  file.change((view) => [{ id: entryNamed(view, name).id }]);
}

export function renamePerson(file: GalleryFile, name: string, newName: string): void {
  const renamed = checkName(newName);
  file.change((view) => {
    const entry = entryNamed(view, name);
    if ((view.roster.find(renamed) ?? entry) !== entry) {
      throw new SonorantError('conflict', {
        where: file.path,
        problem: `"${renamed}" is enrolled already.`,
        remedy: 'Choose another name, or remove that speaker first.',
        reason: 'name-taken',
      });
    }
    const speaker = readSpeaker(view.source, entry);
    const warnings = speaker.warnings.map((text) => text.split(`"${speaker.name}"`).join(`"${renamed}"`));
    return [{ id: entry.id, payload: encodeEntry({ ...speaker, name: renamed, warnings }) }];
  });
}
