import { Option, type Command } from 'commander';
import { SonorantError } from '../../core/errors.js';
import type { WorkOptions } from '../../core/work/work.js';
import { readItemList } from '../../corpus/read-item-list.js';
import { isMatrixSource, itemsOf, type FrameSource, type StoreSubset } from '../../em/frame-source.js';
import { subsetStore } from '../../extraction/subset-store.js';
import { encodingFlag } from './flags.js';

export interface SubsetFlags {
  readonly subset?: string;
  readonly encoding?: string;
  readonly withCopies?: boolean;
  readonly skipMissing?: boolean;
}

/** Adds the flags that choose some of a store's items. */
export function addSubsetFlags(command: Command): Command {
  const options = [
    new Option('--subset <path>', 'only the ids of this manifest, list or store, such as train.csv'),
    new Option('--with-copies', 'and their augmented copies'),
    new Option('--skip-missing', 'leave out ids that the store lacks'),
  ];
  for (const option of options) command.addOption(option.helpGroup('Part of a store:'));
  return command.addOption(encodingFlag());
}

/** The data, or the part of it that the flags name. */
export async function subsetOf<Data extends FrameSource>(
  data: Data,
  { subset, withCopies, skipMissing, encoding }: SubsetFlags,
  { onEvent }: WorkOptions,
): Promise<Data | StoreSubset> {
  if (subset === undefined) {
    if (!withCopies && !skipMissing) return data;
    throw new SonorantError('bad-option', {
      problem: `${withCopies ? '--with-copies' : '--skip-missing'} does nothing alone.`,
      remedy: 'Add --subset, or leave it out.',
    });
  }
  if (isMatrixSource(data)) {
    throw new SonorantError('bad-option', {
      problem: '--subset chooses by id, and the rows of a plain matrix have none.',
      remedy: 'Give a store, such as `sonorant import` makes.',
    });
  }
  const list = await readItemList(subset, { encoding, onEvent });
  return subsetStore(itemsOf(data).store, list, { withCopies, skipMissing, onEvent });
}
