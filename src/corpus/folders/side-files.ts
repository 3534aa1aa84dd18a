import { numberedLines, readTextFile, withTextFile, type TextOptions } from '../../core/io/text-file.js';
import { files } from '../../core/platform.js';
import { isPlainFile } from './list-files.js';

/** The transcripts and lists that come with a recording, named relative to its folder. Any may be absent. */
export interface SideFiles {
  has(name: string): boolean;
  /** The first of these files that exists, trimmed. */
  text(names: readonly string[]): string | undefined;
  /** The rest of the line that starts with `key`, in the first of these files that has one. */
  entry(names: readonly string[], key: string): string | undefined;
}

type Entries = ReadonlyMap<string, string> | undefined;

/** Recordings come in order of their paths, so only the latest lists are asked for again. */
const MOST_KEPT_LISTS = 8;

/** Gives the side files of each folder. They share what has been read. */
export function sideFileReader(options: TextOptions): (folder: string) => SideFiles {
  const kept = new Map<string, Entries>();

  function readEntries(path: string): Entries {
    if (!isPlainFile(path)) return undefined;
    return withTextFile(path, options, (source) => {
      const entries = new Map<string, string>();
      for (const { text } of numberedLines(source)) {
        const end = text.search(/[\s,]|$/);
        entries.set(text.slice(0, end), text.slice(end + 1).trim());
      }
      return entries;
    });
  }

  function entriesOf(path: string): Entries {
    if (kept.has(path)) return kept.get(path);
    if (kept.size >= MOST_KEPT_LISTS) kept.clear();
    return kept.set(path, readEntries(path)).get(path);
  }

  return (folder) => {
    const pathOf = (name: string): string => files().path.join(folder, name);
    return {
      has: (name) => entriesOf(pathOf(name)) !== undefined,
      text(names) {
        const path = names.map(pathOf).find(isPlainFile);
        return path && readTextFile(path, options).trim();
      },
      entry: (names, key) =>
        names.map((name) => entriesOf(pathOf(name))?.get(key)).find((rest) => rest !== undefined),
    };
  };
}
