// An utterance and its augmented copies are neighbouring items: item = row × (copies + 1) + copy.
import type { AugmentSettings } from '../../audio/augment.js';
import { SonorantError } from '../../core/errors.js';
import { checksumOf, fingerprint } from '../../core/fingerprint.js';
import { checkInteger } from '../../core/options.js';
import { files, withFile } from '../../core/platform.js';
import { indexRange } from '../../core/random.js';
import { columnBuilder, findColumn, selectRows, withColumn, type Table } from '../../core/text/table.js';
import { cellAt, type Corpus } from '../../corpus/corpus.js';

const MOST_COPIES = 100;

/** Augmented copies to store after each utterance. */
export interface AugmentedCopies {
  readonly copies: number;
  /** For every copy, or a list that the copies take in turn. */
  readonly settings: AugmentSettings | readonly AugmentSettings[];
  /** 0 by default. */
  readonly seed?: number;
}

export type ListedCopies = Required<AugmentedCopies> & { readonly settings: readonly AugmentSettings[] };

export interface CopyPlan {
  /** For tasks: folders are absolute. */
  readonly forTasks: ListedCopies;
  /** For the store: folders are named by a fingerprint of their recordings. */
  readonly described: ListedCopies;
}

function checksumOfFile(path: string): string {
  return withFile(path, (source) => checksumOf(source));
}

function mapFolders(settings: AugmentSettings, replace: (folder: string) => string): AugmentSettings {
  const { reverb, noise } = settings;
  return {
    ...settings,
    ...(reverb?.folder && { reverb: { ...reverb, folder: replace(reverb.folder) } }),
    ...(noise?.folder && { noise: { ...noise, folder: replace(noise.folder) } }),
  };
}

/** Undefined if no copies are wanted. */
export async function planCopies(augment?: AugmentedCopies): Promise<CopyPlan | undefined> {
  if (!augment || checkInteger('copies', augment.copies, 0, MOST_COPIES) === 0) return undefined;
  const { checkAugmentSettings } = await import('../../audio/augment.js');
  const { recordingsIn } = await import('../../audio/augment/recordings.js');
  const settings = [augment.settings].flat().map(checkAugmentSettings);
  checkInteger('The number of augmentation settings', settings.length, 1);
  const counts = { copies: augment.copies, seed: checkInteger('seed', augment.seed ?? 0) };
  const contentsOf = (folder: string): string => fingerprint(recordingsIn(folder).map(checksumOfFile));
  return {
    forTasks: {
      ...counts,
      settings: settings.map((one) => mapFolders(one, (folder) => files().path.resolve(folder))),
    },
    described: { ...counts, settings: settings.map((one) => mapFolders(one, contentsOf)) },
  };
}

/** The corpus's table with a row for each copy, whose id ends in `~1`, `~2`, …, and the columns `original` and `copy`. */
export function tableWithCopies({ table, source }: Corpus, copies: number): Table {
  if (copies === 0) return table;
  const taken = ['original', 'copy'].find((name) => findColumn(table, name));
  if (taken) {
    const problem = `It has a column "${taken}", which augmented copies need.`;
    throw new SonorantError('bad-data', { where: source, problem, remedy: 'Rename the column.' });
  }
  const [ids, originals, numbers] = ['id', 'original', 'copy'].map(columnBuilder);
  for (let row = 0; row < table.length; row++) {
    const id = cellAt(table, 'id', row);
    for (let copy = 0; copy <= copies; copy++) {
      ids.push(copy === 0 ? id : `${id}~${copy}`);
      originals.push(id);
      numbers.push(String(copy));
    }
  }
  const rows = indexRange(table.length * (copies + 1)).map((item) => Math.floor(item / (copies + 1)));
  return [ids, originals, numbers].reduce(
    (all, column) => withColumn(all, column.finish()),
    selectRows(table, rows),
  );
}
