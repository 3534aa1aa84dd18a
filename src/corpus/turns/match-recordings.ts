import { SonorantError } from '../../core/errors.js';
import { counted, listSome } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { withoutExtension } from '../listing/path-pattern.js';
import { groupBy } from './turn.js';

/** A name as another tool may have spelt it: without its folder or extension, and with no spaces. */
function loosely(name: string): string {
  const stem = name.slice(name.lastIndexOf('/') + 1);
  const bare = /\.(wav|flac|mp3|ogg|opus|m4a|mp4|sph)$/i.test(stem) ? withoutExtension(stem) : stem;
  return bare.normalize().replace(/\s/g, '_');
}

/**
 * The items of each of `recordings`. Names match exactly, or else loosely where that is not in doubt. One
 * recording on each side is a pair whatever the names. `sides` is what messages call the items and the recordings.
 */
export function matchRecordings<Item extends { readonly recording: string }>(
  items: readonly Item[],
  recordings: readonly string[],
  sides: readonly [items: string, recordings: string],
  work: WorkOptions,
): Map<string, Item[]> {
  const given = groupBy(items, (item) => item.recording);
  const wanted = new Set(recordings);
  const spare = groupBy(
    [...given.keys()].filter((name) => !wanted.has(name)),
    loosely,
  );
  const sources = new Map(recordings.filter((name) => given.has(name)).map((name) => [name, name]));
  for (const [key, names] of groupBy(
    recordings.filter((name) => !given.has(name)),
    loosely,
  )) {
    const candidates = spare.get(key) ?? [];
    if (names.length === 1 && candidates.length === 1) sources.set(names[0], candidates[0]);
  }
  const names = [...given.keys()];
  if (sources.size === 0 && names.length === 1 && recordings.length === 1) {
    warn(work, `"${names[0]}" in ${sides[0]} is taken to be "${recordings[0]}" in ${sides[1]}.`);
    sources.set(recordings[0], names[0]);
  }
  const quoted = (some: readonly string[]): string =>
    listSome(
      some.map((name) => `"${name}"`),
      3,
    );
  if (sources.size === 0 && names.length > 0 && recordings.length > 0) {
    throw new SonorantError('mismatch', {
      problem: `No recording is in both ${sides[0]} (${quoted(names)}) and ${sides[1]} (${quoted(recordings)}).`,
      remedy: 'Give each recording the same name in both.',
    });
  }
  const used = new Set(sources.values());
  const unused = names.filter((name) => !used.has(name));
  if (unused.length > 0)
    warn(
      work,
      `Left out ${counted(unused.length, 'recording')} of ${sides[0]}, not in ${sides[1]}: ${quoted(unused)}.`,
    );
  return new Map(Array.from(sources, ([name, source]) => [name, given.get(source) ?? []]));
}
