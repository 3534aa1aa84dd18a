// Hugging Face's audio folders: a metadata file in the folder of each split, with paths relative to it.
import { hasAudioName } from '../../audio/extensions.js';
import { files } from '../../core/platform.js';
import { findColumn, recordAt, withColumn } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { computeColumn, rowCollector, type Listing } from '../listing/listing.js';
import { withoutRepeatedIds } from '../listing/settle-ids.js';
import { withSlashes } from '../listing/settle-paths.js';
import { isPlainSplit, splitKind } from './split-names.js';

const METADATA = /(^|\/)metadata\.(csv|jsonl|parquet)$/i;

/** One split's manifest, with the name of its folder. */
export function asOneSplit(listing: Listing, manifest: string): Listing {
  const { path } = files();
  const name = path.basename(path.dirname(path.resolve(manifest)));
  const { table } = listing;
  const isSplit = METADATA.test(path.basename(manifest)) && isPlainSplit(name) && !findColumn(table, 'split');
  if (!isSplit) return { ...listing, isOfClips: METADATA.test(path.basename(manifest)) };
  const splits = computeColumn('split', table.length, () => name);
  return { ...listing, table: withColumn(table, splits), isOfClips: true };
}

const splitOf = (manifest: string): string | undefined =>
  manifest
    .split('/')
    .slice(0, -1)
    .findLast((name) => splitKind(name) >= 0);

/** The metadata files among a folder's files, one to a subfolder, if any of them is a split's. */
export function splitManifestsIn(names: readonly string[]): string[] {
  const manifests = names.filter((name) => METADATA.test(name) && name.includes('/'));
  const folders = manifests.map((name) => name.replace(METADATA, ''));
  return manifests.some(splitOf) ? manifests.filter((_, i) => folders[i] !== folders[i - 1]) : [];
}

/** Says so if metadata files in subfolders are not read, since they may name other speakers than the folders do. */
export function warnOfUnreadMetadata(folder: string, names: readonly string[], work: WorkOptions): void {
  const unread = names.filter((name) => METADATA.test(name) && name.includes('/'));
  if (unread.length === 0) return;
  const problem = `did not read ${counted(unread.length, 'metadata file')} in its subfolders, such as "${unread[0]}"`;
  warn(work, `${folder}: ${problem}. To use them, name one subfolder, or join the subfolders as corpora.`);
}

/** The rows of the manifests below `folder` as one listing. `all` are its files. */
export function joinSplits(
  folder: string,
  parts: readonly { readonly name: string; readonly listing: Listing }[],
  all: readonly string[],
  work: WorkOptions,
): Listing {
  const collector = rowCollector(folder, 'row');
  const unlisted = new Map(all.filter(hasAudioName).map((path) => [path.normalize(), path]));
  let before = 0;
  const origins = parts.map(({ name, listing: { table, origin, source } }) => {
    const part = { file: source, unit: origin?.unit ?? 'row', before };
    const own = name.replace(METADATA, '/');
    for (let row = 0; row < table.length; row++) {
      const cells: Record<string, string> = recordAt(table, row);
      const path = withSlashes(cells.path);
      // Some give their paths from the top folder.
      const isWhole =
        path === '' || files().path.isAbsolute(path) || (path.startsWith(own) && unlisted.has(path));
      cells.path = isWhole ? path : own + path.replace(/^\.\//, '');
      cells.split ??= splitOf(name) ?? own.slice(0, -1);
      unlisted.delete(cells.path.normalize());
      collector.add(before + (origin?.numbers[row] ?? row + 1), Object.keys(cells), Object.values(cells));
    }
    before += origin?.numbers.at(-1) ?? table.length;
    return part;
  });
  note(work, `${folder}: reading ${parts.map(({ name }) => name).join(', ')}.`);
  if (unlisted.size > 0) {
    const [example] = unlisted.values();
    warn(
      work,
      `${folder}: left out ${counted(unlisted.size, 'recording')} that no metadata lists, such as "${example}".`,
    );
  }
  const { table, origin } = collector.finish();
  return {
    source: folder,
    kind: parts[0].listing.kind,
    table: withoutRepeatedIds(table, folder, work),
    origin: { ...origin, parts: origins },
    bases: [folder],
    decimalComma: parts.every(({ listing }) => listing.decimalComma),
    isOfClips: true,
    isJoined: true,
  };
}
