// What the page keeps in this browser, in IndexedDB.
import { openDB, type DBSchema, type IDBPDatabase } from 'idb';

export interface Take {
  readonly id: string;
  /** A WAV file, under the name of its source. */
  readonly file: File;
  readonly seconds: number;
}

export interface Person {
  readonly id: string;
  readonly name: string;
  /** Rises in order of adding, and chooses the colour. */
  readonly number: number;
  /** For a synthetic voice, the name that it came with. */
  readonly sample?: string;
  readonly takes: readonly Take[];
  /** By a model's id, the speaker that it made of all these takes. Another model makes its own from them. */
  readonly voices: Readonly<Record<string, Uint8Array>>;
}

export type ModelChoice = 'starter' | 'neural' | 'own';

interface Settings {
  readonly choice: ModelChoice;
  readonly ownModel?: File;
}

interface Schema extends DBSchema {
  people: { key: string; value: Person };
  settings: { key: 'model'; value: Settings };
}

let opened: Promise<IDBPDatabase<Schema>> | undefined;

async function database(): Promise<IDBPDatabase<Schema>> {
  try {
    return await (opened ??= openDB<Schema>('sonorant-example', 1, {
      upgrade(created) {
        created.createObjectStore('people', { keyPath: 'id' });
        created.createObjectStore('settings');
      },
    }));
  } catch (cause) {
    throw new Error('This browser does not let the page keep people. Allow this site to store data.', {
      cause,
    });
  }
}

/** Reads, changes and writes in one transaction, so that two tabs lose nothing. Returns everyone, in order. */
export async function updatePeople(
  change: (people: readonly Person[]) => readonly Person[],
): Promise<readonly Person[]> {
  const { store, done } = (await database()).transaction('people', 'readwrite');
  const before = (await store.getAll()).sort((a, b) => a.number - b.number);
  const after = change(before);
  await Promise.all([
    ...before.filter(({ id }) => !after.some((kept) => kept.id === id)).map(({ id }) => store.delete(id)),
    ...after.filter((person) => !before.includes(person)).map((person) => store.put(person)),
    done,
  ]);
  return after;
}

export const loadSettings = async (): Promise<Settings | undefined> =>
  (await database()).get('settings', 'model');

export async function saveSettings(settings: Settings): Promise<void> {
  await (await database()).put('settings', settings, 'model');
}
